/** What can be told from a text alone: a page's id from its URL, and a crawler from its agent. */
@NullMarked
package dev.tally.text;

import org.jspecify.annotations.NullMarked;
