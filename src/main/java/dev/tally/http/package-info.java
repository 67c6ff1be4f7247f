/** The HTTP server: routes, keys, bodies and replies. It has no counting rule. */
package dev.tally.http;
