package multiverse.script;

import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyException;
import org.python.core.PyFrame;
import org.python.core.PyObject;
import org.python.core.PyTraceback;

/** A script failed. The message is {@code file:line: cause}, and is meant for the user. */
public final class ScriptException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private static final Pattern PYTHON_3 =
      Pattern.compile(
          "\\b[fF][rR]?[\"']|\\b(async|await|nonlocal)\\s|\\byield\\s+from\\b|:=|\\)\\s*->|\\bdef\\s+\\w+\\([^)]*\\w\\s*:|\\bprint\\(.*\\w=");

  private final String file;
  private final int line;
  private final String reason;
  private boolean overrun;

  /** The line is 0 where there is none. */
  public ScriptException(String file, int line, String reason, @Nullable Throwable cause) {
    super(cause);
    this.file = file;
    this.line = line;
    this.reason = reason;
  }

  /**
   * Describes what Python code raised, or what Java threw at it, at the innermost line of a user's
   * file.
   */
  public static ScriptException of(PyException failure) {
    failure.normalize();
    Throwable thrown =
        failure.value.__tojava__(Throwable.class) instanceof Throwable java ? java : null;
    if (thrown instanceof ScriptException inner) {
      return inner;
    }
    String file = "script";
    int line = 0;
    for (PyObject next = failure.traceback; next instanceof PyTraceback call; next = call.tb_next) {
      String callFile = call.tb_frame.f_code.co_filename;
      if (line == 0 || !isLibrary(callFile)) {
        file = callFile;
        line = call.tb_lineno;
      }
    }
    String type =
        thrown != null
            ? thrown.getClass().getSimpleName()
            : failure.type.__getattr__("__name__").toString();
    String text =
        thrown != null ? Objects.toString(thrown.getMessage(), "") : textOf(failure.value);
    return new ScriptException(file, line, text.isEmpty() ? type : type + ": " + text, failure);
  }

  static ScriptException uncompilable(Path file, String source, PyException failure) {
    if (!failure.match(Py.SyntaxError)) {
      return new ScriptException(file.toString(), 0, of(failure).reason, failure);
    }
    failure.normalize();
    PyObject lineNumber = failure.value.__getattr__("lineno");
    int line = lineNumber.isIndex() ? lineNumber.asInt() : 0;
    String reason = "SyntaxError: " + textOf(failure.value.__getattr__("msg"));
    if (source.indexOf('\ufffd') >= 0 || source.indexOf(0) >= 0) {
      reason += " (save the file as UTF-8)";
    } else if (source
        .lines()
        .skip(Math.max(0, line - 1))
        .limit(1)
        .anyMatch(PYTHON_3.asPredicate())) {
      reason += " (this looks like Python 3, and scripts are Python 2.7)";
    }
    return new ScriptException(file.toString(), line, reason, failure);
  }

  static ScriptException overrun(PyFrame innermost, String reason) {
    PyFrame frame = innermost;
    for (PyFrame caller = frame.f_back;
        caller != null && isLibrary(frame.f_code.co_filename);
        caller = caller.f_back) {
      frame = caller;
    }
    ScriptException failure =
        new ScriptException(frame.f_code.co_filename, frame.f_lineno, reason, null);
    failure.overrun = true;
    return failure;
  }

  /** True if a {@link TimeLimit} stopped the script. */
  public boolean isOverrun() {
    return overrun;
  }

  /** The file, and the line if there is one. */
  public String place() {
    return line > 0 ? file + ":" + line : file;
  }

  /** False where the failure cannot be traced to a line of a user's file. */
  public boolean hasUsersLine() {
    return line > 0 && !isLibrary(file);
  }

  public ScriptException withNote(String note) {
    return new ScriptException(file, line, reason + " (" + note + ")", this);
  }

  public String reason() {
    return reason;
  }

  @Override
  public String getMessage() {
    return place() + ": " + reason;
  }

  /** True for Python's own modules and ours, in which a user cannot mend anything. */
  public static boolean isLibrary(String file) {
    return file.contains(".jar") || file.contains("__pyclasspath__") || file.startsWith("<");
  }

  private static String textOf(PyObject value) {
    try {
      return value.__unicode__().getString();
    } catch (PyException unprintable) {
      return value.getType().getName();
    }
  }
}
