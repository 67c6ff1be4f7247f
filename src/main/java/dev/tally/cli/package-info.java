/** The commands of the runnable jar. */
package dev.tally.cli;
