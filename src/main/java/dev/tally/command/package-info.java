/** The counter verticle, and the commands that the transports send it over the event bus. */
package dev.tally.command;
