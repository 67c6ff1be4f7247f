/**
 * The routes that need no key, with their tokens and limits; live counts, the script and the
 * dashboard.
 */
package dev.tally.browser;
