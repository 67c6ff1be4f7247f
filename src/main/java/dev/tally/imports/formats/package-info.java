/** Turns CSV, JSON and every kind of log into rows of named cells, whatever they mean. */
package dev.tally.imports.formats;
