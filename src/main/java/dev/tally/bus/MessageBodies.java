package dev.tally.bus;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tally.api.Fields;
import dev.tally.api.Json;
import dev.tally.api.Operation;
import dev.tally.model.Problem;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.EncodeException;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** The edge where fields and answers become the bodies of plain messages, and back. */
final class MessageBodies {
  /** A newer Tally elsewhere on the bus may answer with more fields. */
  private static final ObjectMapper MAPPER =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  private MessageBodies() {}

  /** By way of its text, so that it meets the very limits of an HTTP body. */
  static Fields fields(Operation operation, @Nullable Object body) {
    if (body == null) {
      return new Fields();
    }
    if (!(body instanceof JsonObject json)) {
      throw Problem.invalid("the body must be a JsonObject");
    }
    try {
      Fields fields = Json.read(json.toBuffer().getBytes());
      fields.refuseOthers(operation.fields());
      return fields;
    } catch (EncodeException e) {
      throw Problem.invalid("the body must hold JSON values only");
    }
  }

  static JsonObject body(Object answer) {
    return new JsonObject(Buffer.buffer(Json.write(answer)));
  }

  static <A> A answer(JsonObject body, Class<A> type) {
    try {
      return MAPPER.readValue(body.encode(), type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
