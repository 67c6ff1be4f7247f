/** What a journal must do and what it holds. Redis and SQLite implement it. */
package dev.tally.journal;
