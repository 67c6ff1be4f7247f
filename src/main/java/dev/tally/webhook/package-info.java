/** Sends each space's new likes to its webhooks: in order, at least once, one node at a time. */
package dev.tally.webhook;
