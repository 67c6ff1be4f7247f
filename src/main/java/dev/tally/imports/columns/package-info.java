/** Decides what each column means and which rows count, or stops with the flags that would. */
package dev.tally.imports.columns;
