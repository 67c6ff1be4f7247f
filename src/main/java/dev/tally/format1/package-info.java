/** Reads what version 0.1.0 stored: its heads, journal entries and records. */
package dev.tally.format1;
