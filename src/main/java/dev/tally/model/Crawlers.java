package dev.tally.model;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import org.jspecify.annotations.Nullable;

/**
 * Tells programs from people by the user agent, and counts when unsure.
 *
 * <p>One pass collects the signs that the agent's words give. Words are found by a hash of their
 * first three letters, so the work per character is constant and there is no pattern to compile.
 */
public final class Crawlers {
  /** Only programs say this. */
  private static final int PROGRAM = 1;

  /** Programs say this, and so do the apps and model names of phones. */
  private static final int TASK = 1 << 1;

  private static final int PHONE = 1 << 2;

  /** A browser, a desktop system or the HTTP stack of a native app. */
  private static final int CLIENT = 1 << 3;

  private static final int COMPATIBLE = 1 << 4;

  /** The few browsers that call themselves "compatible". */
  private static final int OLD_BROWSER = 1 << 5;

  /** Holds a program's word by accident, as Cubot holds "bot", and so is skipped whole. */
  private static final int INNOCENT = 1 << 6;

  private static final int PREFIX_LENGTH = 3;
  private static final @Nullable Word[] WORDS = new Word[1 << 12];

  private record Word(String text, int signs, @Nullable Word next) {}

  static {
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

    add(PHONE, "android iphone ipad ipod ios/ (ios ipados watchos tvos harmony kaios mobile");
    add(PHONE | INNOCENT, "okhttp");
    add(PHONE, "dalvik cfnetwork alamofire dart/ flutter reactnative ktor");
    add(CLIENT, "mozilla opera chrome firefox safari edge/ webkit gecko lynx w3m dillo netsurf");
    add(CLIENT, "windows macintosh macos darwin electron roku playstation nintendo xbox tizen");
    add(CLIENT, "ucweb midp nokia");
    add(CLIENT | INNOCENT, "elinks");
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
    if (has(signs, PHONE)) {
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
    int signs = 0;
    int hash = 0;
    int skipTo = 0;
    for (int i = 0; i < agent.length(); i++) {
      hash = roll(hash, agent.charAt(i));
      int start = i + 1 - PREFIX_LENGTH;
      for (Word word = WORDS[hash]; word != null && start >= skipTo; word = word.next) {
        if (standsAt(agent, start, word.text)) {
          signs |= word.signs;
          if (has(word.signs, INNOCENT)) {
            skipTo = start + word.text.length();
          }
        }
      }
    }
    return signs;
  }

  private static boolean standsAt(String agent, int start, String word) {
    if (start + word.length() > agent.length()) {
      return false;
    }
    for (int i = 0; i < word.length(); i++) {
      if (Ascii.toLowerCase(agent.charAt(start + i)) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** Keeps four bits of each of the last three characters: the same four in either letter case. */
  private static int roll(int hash, char next) {
    return ((hash << 4) | (next & 0xF)) & (WORDS.length - 1);
  }

  private static boolean has(int signs, int sign) {
    return (signs & sign) != 0;
  }

  private static void add(int signs, String words) {
    for (String text : Splitter.on(' ').split(words)) {
      int hash = 0;
      for (int i = 0; i < PREFIX_LENGTH; i++) {
        hash = roll(hash, text.charAt(i));
      }
      WORDS[hash] = new Word(text, signs, WORDS[hash]);
    }
  }
}
