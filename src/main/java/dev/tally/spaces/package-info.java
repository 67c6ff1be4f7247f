/** The spaces that are made, changed and deleted while Tally runs. */
@NullMarked
package dev.tally.spaces;

import org.jspecify.annotations.NullMarked;
