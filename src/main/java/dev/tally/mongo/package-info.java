/** The store in MongoDB. */
package dev.tally.mongo;
