/** The journal in Redis. */
package dev.tally.redis;
