package dev.tally.model;

/** A refusal that the caller can act on. Its status is an HTTP status on every transport. */
public final class Problem extends RuntimeException {
  private final int status;

  /** Carries no stack trace: refusals must stay cheap under overload. */
  public Problem(int status, String detail) {
    super(detail, null, false, false);
    this.status = status;
  }

  public static Problem invalid(String detail) {
    return new Problem(400, detail);
  }

  public static Problem unavailable(String detail) {
    return new Problem(503, detail);
  }

  public int status() {
    return status;
  }

  public String detail() {
    return String.valueOf(getMessage());
  }
}
