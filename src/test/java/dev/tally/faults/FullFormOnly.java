package dev.tally.faults;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** A scenario too slow for every build. */
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfSystemProperty(
    named = "faults",
    matches = "full",
    disabledReason = "runs with -Dfaults=full")
@interface FullFormOnly {}
