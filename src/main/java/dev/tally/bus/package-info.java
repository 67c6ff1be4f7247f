/** Serves the operations to other verticles, over the event bus. */
package dev.tally.bus;
