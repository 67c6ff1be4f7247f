package dev.tally.text;

import java.util.List;
import java.util.Set;

/** The query parameters that say how a visitor came to a page, and not which page it is. */
final class Trackers {
  private static final List<String> PREFIXES =
      List.of("utm_", "gad_", "mtm_", "_hs", "__hs", "hsa_");

  private static final Set<String> NAMES =
      Set.of(
          ("gclid gclsrc dclid gbraid wbraid srsltid _ga _gl"
                  + " fbclid mibextid igsh igshid msclkid yclid ysclid ttclid twclid li_fat_id"
                  + " rdt_cid mc_cid mc_eid mkt_tok ck_subscriber_id pk_campaign pk_kwd"
                  + " ref ref_src ref_url")
              .split(" "));

  private Trackers() {}

  static boolean matches(String name) {
    return NAMES.contains(name) || PREFIXES.stream().anyMatch(name::startsWith);
  }
}
