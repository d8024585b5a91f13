package multiverse.ops.console;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** What an operator reads: what was done, and a line for each thing that went wrong. */
public record Reply(String text, List<String> errors) {
  public static Reply of(String text) {
    return new Reply(text, List.of());
  }

  public static Reply error(String cause) {
    return new Reply("", List.of(cause));
  }

  /** Nothing in them can steer a terminal, whatever players have called themselves. */
  List<String> lines() {
    return Stream.concat(text.lines(), errors.stream().flatMap(e -> ("error: " + e).lines()))
        .map(line -> line.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202a-\\u202e\\u2066-\\u2069]", "?"))
        .toList();
  }

  /** For JMX, where a failure is an exception. */
  String orThrow() {
    String whole = String.join("\n", lines());
    if (!errors.isEmpty()) {
      throw new IllegalStateException(whole);
    }
    return whole;
  }

  CompletableFuture<Reply> now() {
    return CompletableFuture.completedFuture(this);
  }
}
