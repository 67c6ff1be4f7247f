package dev.tally.journal;

import dev.tally.store.Decoder;
import dev.tally.store.Encoder;
import dev.tally.store.Flush;
import java.util.List;

/** What a journal holds. Every node derives the same outcomes from the same entries. */
public sealed interface Entry {
  void accept(Visitor visitor);

  interface Visitor {
    void batch(Batch batch);

    void seal(Seal seal);

    void flushed(Flushed flushed);

    void awaited(Awaited awaited);

    void rulesChanged();
  }

  Encoder writeTo(Encoder out);

  default byte[] encode() {
    return writeTo(new Encoder(256).format()).toBytes();
  }

  static Entry decode(byte[] bytes) {
    Decoder in = new Decoder(bytes).format();
    return switch (in.tag()) {
      case 'B' ->
          new Batch(
              in.fixed(), in.number(), in.number(), in.count(), in.list(() -> BatchItem.read(in)));
      case 'S' -> new Seal(in.number());
      case 'F' -> new Flushed(Flush.read(in));
      case 'A' -> new Awaited(in.number());
      case 'K' -> new RulesChanged();
      default -> throw in.unknownTag();
    };
  }

  /**
   * @param number rises with each of its writer's batches; one that is appended again stands for
   *     all up to its number
   * @param keys how many idempotency keys its {@link BatchMarks} begin with
   */
  record Batch(long writer, long number, long time, int keys, List<BatchItem> items)
      implements Entry {
    @Override
    public void accept(Visitor visitor) {
      visitor.batch(this);
    }

    @Override
    public Encoder writeTo(Encoder out) {
      return out.tag('B')
          .fixed(writer)
          .number(number)
          .number(time)
          .number(keys)
          .list(items, item -> item.writeTo(out));
    }
  }

  /** Ends a window. A journal always begins with the seal of a window that is flushed. */
  record Seal(long window) implements Entry {
    @Override
    public void accept(Visitor visitor) {
      visitor.seal(this);
    }

    @Override
    public Encoder writeTo(Encoder out) {
      return out.tag('S').number(window);
    }
  }

  /** Retires the windows that the store now holds. */
  record Flushed(Flush flush) implements Entry {
    @Override
    public void accept(Visitor visitor) {
      visitor.flushed(this);
    }

    @Override
    public Encoder writeTo(Encoder out) {
      return flush.writeTo(out.tag('F'));
    }
  }

  /** The rules in the head are about to change, so every node must read it before it writes. */
  record RulesChanged() implements Entry {
    @Override
    public void accept(Visitor visitor) {
      visitor.rulesChanged();
    }

    @Override
    public Encoder writeTo(Encoder out) {
      return out.tag('K');
    }
  }

  /** A caller waited for this window's flush, so no node may answer from an older ranking. */
  record Awaited(long window) implements Entry {
    @Override
    public void accept(Visitor visitor) {
      visitor.awaited(this);
    }

    @Override
    public Encoder writeTo(Encoder out) {
      return out.tag('A').number(window);
    }
  }
}
