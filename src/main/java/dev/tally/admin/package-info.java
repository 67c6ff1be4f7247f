/** Export, restore and check: the operations that stream a whole store. */
package dev.tally.admin;
