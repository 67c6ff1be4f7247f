/**
 * The table of operations, the validation of their fields, and their answers, for every transport.
 */
package dev.tally.api;
