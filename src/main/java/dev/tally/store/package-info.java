/**
 * What a store must do and what it holds, and how that is encoded. MongoDB and SQLite implement it.
 */
package dev.tally.store;
