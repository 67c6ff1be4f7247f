/** What a node holds in memory: unflushed windows and cached rows, whose sum is a live count. */
package dev.tally.counter.live;
