/** The journal and the store in two SQLite files. */
package dev.tally.sqlite;
