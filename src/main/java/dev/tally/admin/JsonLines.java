package dev.tally.admin;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tally.model.Problem;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** The edge where records become lines of JSON, and a backup's lines become records. */
public final class JsonLines {
  /** Unknown fields pass, so that a newer format is refused for its number and not its shape. */
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .defaultSetterInfo(JsonSetter.Value.forValueNulls(Nulls.FAIL, Nulls.FAIL))
          .defaultPropertyInclusion(JsonInclude.Value.ALL_NON_NULL)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  private JsonLines() {}

  public static byte[] write(List<?> records) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      for (Object record : records) {
        MAPPER.writeValue(out, record);
        out.write('\n');
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  static BackupLine read(byte[] json) {
    String fault = "it is not a whole line of a backup";
    try {
      BackupLine line = MAPPER.readValue(json, BackupLine.class);
      if (line == null) {
        throw Problem.invalid(fault);
      }
      return line;
    } catch (IOException e) {
      throw Problem.invalid(fault);
    }
  }
}
