/** What the counters of all spaces on a node share: stores, limits, admission and metrics. */
package dev.tally.counter.node;
