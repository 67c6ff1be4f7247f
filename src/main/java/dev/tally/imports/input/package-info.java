/** What an import is given, its flags and its lines, and the account of what became of them. */
package dev.tally.imports.input;
