package dev.tally.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import dev.tally.model.Problem;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The edge where JSON becomes fields, and answers become JSON. */
public final class Json {
  public static final int MAX_ITEMS = 10_000;

  private static final int MAX_DEPTH = 5;
  private static final int MAX_VALUES = 50 * MAX_ITEMS;

  private static final JsonFactory FACTORY = new JsonFactory();

  /** Not Vert.x's shared mapper, which the application around Tally may have configured. */
  private static final Function<Object, byte[]> WRITER = writerOf(mapper());

  private final JsonParser parser;
  private int values;

  private Json(JsonParser parser) {
    this.parser = parser;
  }

  private static ObjectMapper mapper() {
    return new ObjectMapper().setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);
  }

  public static byte[] write(Object answer) {
    return WRITER.apply(answer);
  }

  /** A writer of only these fields of these records, at any depth. It fails on any other record. */
  public static Function<Object, byte[]> writerOf(Map<Class<?>, Set<String>> shown) {
    BeanSerializerModifier filter =
        new BeanSerializerModifier() {
          @Override
          public List<BeanPropertyWriter> changeProperties(
              SerializationConfig config, BeanDescription type, List<BeanPropertyWriter> fields) {
            Set<String> names = shown.get(type.getBeanClass());
            if (names == null) {
              throw new IllegalStateException(type.getBeanClass() + " has no fields to show");
            }
            fields.removeIf(field -> !names.contains(field.getName()));
            return fields;
          }
        };
    return writerOf(mapper().registerModule(new SimpleModule().setSerializerModifier(filter)));
  }

  private static Function<Object, byte[]> writerOf(ObjectMapper mapper) {
    ThreadLocal<JsonOutput> outputs = ThreadLocal.withInitial(() -> new JsonOutput(mapper));
    return answer -> outputs.get().write(answer);
  }

  public static Fields read(byte[] json) {
    try (JsonParser parser = FACTORY.createParser(json)) {
      Fields fields =
          Fields.object("the body", new Json(parser).value("the body", parser.nextToken(), 0));
      if (parser.nextToken() != null) {
        throw Problem.invalid("the body must be one JSON object, with nothing after it");
      }
      return fields;
    } catch (JsonProcessingException e) {
      throw Problem.invalid(
          "the body is not valid JSON: "
              + e.getOriginalMessage().replaceFirst("(?s) \\(start marker.*", ""));
    } catch (IOException e) {
      throw Problem.invalid("the body is not valid JSON: " + e.getMessage());
    }
  }

  /** With the nulls that were given, which may mean more than an absence. */
  public static JsonObject object(Fields fields) {
    JsonObject json = new JsonObject();
    fields.nulls().forEach(json::putNull);
    fields.forEach((name, value) -> json.put(name, plain(value)));
    return json;
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return new JsonArray(list.stream().map(Json::plain).toList());
    }
    return value instanceof Fields fields ? object(fields) : value;
  }

  static Problem tooMany(String name) {
    return new Problem(413, name + " must hold at most " + MAX_ITEMS + " items");
  }

  private @Nullable Object value(String name, @Nullable JsonToken token, int depth)
      throws IOException {
    if (depth > MAX_DEPTH) {
      throw Problem.invalid("the body must not nest deeper than " + MAX_DEPTH + " levels");
    } else if (++values > MAX_VALUES) {
      throw new Problem(413, "the body must hold at most " + MAX_VALUES + " values");
    } else if (token == null) {
      return null;
    }
    return switch (token) {
      case START_OBJECT -> object(depth);
      case START_ARRAY -> list(name, depth);
      case VALUE_STRING -> parser.getText();
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getNumberValue();
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      default -> null;
    };
  }

  private Fields object(int depth) throws IOException {
    Fields fields = new Fields();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      Object value = value(name, parser.nextToken(), depth + 1);
      if (value == null) {
        fields.addNull(name);
      }
      fields.add(name, value);
    }
    return fields;
  }

  private List<@Nullable Object> list(String name, int depth) throws IOException {
    List<@Nullable Object> items = new ArrayList<>();
    for (JsonToken token = parser.nextToken();
        token != JsonToken.END_ARRAY;
        token = parser.nextToken()) {
      if (items.size() == MAX_ITEMS) {
        throw tooMany(name);
      }
      items.add(value(name, token, depth + 1));
    }
    return items;
  }
}
