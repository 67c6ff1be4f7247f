package dev.tally.text;

import com.google.common.base.Ascii;
import com.google.common.collect.ObjectArrays;
import java.util.Arrays;
import java.util.Locale;

/**
 * Tells programs from people by the user agent, and counts when unsure.
 *
 * <p>One pass collects the signs that the agent's words give. At each character it tries only the
 * words that begin with that character and the next.
 */
public final class Crawlers {
  /** Only programs say this. */
  private static final int PROGRAM = 1;

  /** Programs say this, and so do the apps and model names of phones. */
  private static final int TASK = 1 << 1;

  /** A phone, a television or a console, or an app on one. */
  private static final int DEVICE = 1 << 2;

  /** A browser, a desktop system or the HTTP stack of a native app. */
  private static final int CLIENT = 1 << 3;

  private static final int COMPATIBLE = 1 << 4;

  /** The few browsers that call themselves "compatible". */
  private static final int OLD_BROWSER = 1 << 5;

  /** Holds a program's word by accident, as Cubot holds "bot", and so is skipped whole. */
  private static final int INNOCENT = 1 << 6;

  private static final int ASCII = 128;

  /** By their first two characters. */
  private static final Word[][] WORDS = new Word[ASCII * ASCII][];

  private static final Word NOTHING = new Word("", 0);

  private record Word(String text, int signs) {}

  static {
    Arrays.fill(WORDS, new Word[0]);
    // What they call themselves, and the address that polite ones leave.
    add(PROGRAM, "bot crawl spider scrap slurp archiv fetcher indexer -agent agent/ -user");
    add(PROGRAM, "http: https: www. mailto [at] (at)");
    // Driven browsers, page testers and link previews, which borrow a real browser's agent.
    add(PROGRAM, "headless phantomjs puppeteer playwright selenium webdriver cypress jsdom");
    add(PROGRAM, "lighthouse pagespeed ptst gtmetrix pingdom synthetic prerender inspect");
    add(PROGRAM, "externalhit yeti/ daumoa google- -google googleother preview/ preview)");
    add(TASK, "agent google preview fetch scan check monitor uptime probe audit valid verif test");
    add(TASK, "link feed rss search index survey research insight analy optimi seo finder");
    add(TASK, "render screenshot thumb capture snapshot favicon proxy parser extract download");
    add(TASK, "http curl wget python java perl ruby php powershell nikto nmap zgrab openvas");
    add(TASK, ".com .org .net/ .net) .io .ai");
    add(TASK | INNOCENT, "axios");

    add(DEVICE, "android iphone ipad ipod ios/ (ios ipados watchos tvos harmony kaios mobile");
    add(DEVICE | INNOCENT, "okhttp");
    add(DEVICE, "dalvik cfnetwork alamofire dart/ flutter reactnative ktor");
    add(DEVICE, "fban/ fbav/ fb_iab blackberry symbian");
    add(CLIENT, "mozilla opera chrome firefox safari edge/ webkit gecko browser");
    add(CLIENT, "windows macintosh macos darwin electron ucweb midp nokia");
    // Televisions, consoles and their players.
    add(
        DEVICE | OLD_BROWSER,
        "smarttv smart-tv smart_tv appletv googletv firetv hbbtv webtv nettv");
    add(
        DEVICE | OLD_BROWSER,
        "roku tizen webos web0s netcast bravia viera vidaa vizio crkey chromecast");
    add(DEVICE | OLD_BROWSER, "playstation nintendo xbox kodi/ cobalt/ exoplayer applecoremedia");
    addPhrases(DEVICE, " tv/", " tv;", " tv)", " tv ", "(tv;");
    // Text browsers, and others from before every agent began with Mozilla.
    add(CLIENT | OLD_BROWSER, "lynx w3m emacs edbrowse retawq chawan textmode dillo netsurf");
    add(CLIENT | OLD_BROWSER, "mosaic amaya ibrowse amiga omniweb icab netfront netpositive");
    addPhrases(CLIENT | OLD_BROWSER | INNOCENT, "elinks", "links (");
    add(COMPATIBLE, "compatible");
    add(OLD_BROWSER, "msie konqueror");
    add(INNOCENT, "cubot botim abbott talbot bottle botswana linkedinapp latest");
  }

  private Crawlers() {}

  /** Whether a view by this agent should count as nothing. An empty agent is no crawler. */
  public static boolean matches(String agent) {
    int signs = signsOf(agent);
    if (has(signs, PROGRAM) || (has(signs, COMPATIBLE) && !has(signs, OLD_BROWSER))) {
      return true;
    }
    if (has(signs, DEVICE)) {
      return false;
    }
    return has(signs, TASK) || (!has(signs, CLIENT) && namesAProduct(agent));
  }

  /** A hash in place of the agent, or a log's "-", names nothing and so says nothing. */
  private static boolean namesAProduct(String agent) {
    return agent.length() > 3
        && (agent.indexOf('/') > 0
            || agent.indexOf(' ') > 0
            || (Ascii.isUpperCase(agent.charAt(0)) && agent.chars().noneMatch(Character::isDigit)));
  }

  private static int signsOf(String agent) {
    String text = agent.toLowerCase(Locale.ROOT);
    int signs = 0;
    int at = 0;
    while (at + 1 < text.length()) {
      Word word = longestAt(text, at);
      signs |= word.signs;
      at += has(word.signs, INNOCENT) ? word.text.length() : 1;
    }
    return signs;
  }

  private static Word longestAt(String text, int at) {
    Word longest = NOTHING;
    for (Word word : WORDS[pairAt(text, at)]) {
      if (word.text.length() > longest.text.length() && text.startsWith(word.text, at)) {
        longest = word;
      }
    }
    return longest;
  }

  private static int pairAt(String text, int at) {
    return (text.charAt(at) % ASCII) * ASCII + text.charAt(at + 1) % ASCII;
  }

  private static boolean has(int signs, int sign) {
    return (signs & sign) != 0;
  }

  private static void add(int signs, String words) {
    addPhrases(signs, words.split(" ", -1));
  }

  private static void addPhrases(int signs, String... phrases) {
    for (String text : phrases) {
      int pair = pairAt(text, 0);
      WORDS[pair] = ObjectArrays.concat(WORDS[pair], new Word(text, signs));
    }
  }
}
