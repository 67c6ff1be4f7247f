/**
 * The Java API: {@link dev.tally.TallyVerticle} runs Tally, and {@link dev.tally.TallyClient} calls
 * it.
 */
package dev.tally;
