package multiverse.tracing;

import org.jspecify.annotations.Nullable;

/** One span of a trace. */
public interface Step {
  /** Stands in where nothing is traced. */
  Step UNTRACED =
      new Step() {
        @Override
        public String traceparent() {
          return "";
        }

        @Override
        public void end(@Nullable String error) {}
      };

  /** The W3C header that makes other processes' steps children of this one, or empty. */
  String traceparent();

  void end(@Nullable String error);
}
