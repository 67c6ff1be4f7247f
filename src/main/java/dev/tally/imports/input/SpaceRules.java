package dev.tally.imports.input;

import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules of a space that bear on how a file is read. */
public record SpaceRules(
    ZoneId zone, List<String> kinds, boolean urlIds, @Nullable List<String> params) {}
