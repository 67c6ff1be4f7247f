/** The settings, read and checked. */
package dev.tally.config;
