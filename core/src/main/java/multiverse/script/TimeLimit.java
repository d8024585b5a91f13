package multiverse.script;

import java.lang.management.ManagementFactory;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyException;
import org.python.core.PyFrame;
import org.python.core.PyObject;
import org.python.core.ThreadState;
import org.python.core.TraceFunction;

/**
 * Stops Python code that runs too long, at its next line. Processor time is what counts, so that a
 * busy machine fails no script; one that waits instead is stopped after several times the limit. A
 * single call into Java cannot be cut short. Thread-safe.
 */
public final class TimeLimit {
  private static final int WAITING_FACTOR = 8;

  /** Most runs end sooner than this, and are spared the system call that reads processor time. */
  private static final long CHECK_PERIOD_NS = 1_000_000;

  private final long limitMs;

  public TimeLimit(long limitMs) {
    this.limitMs = limitMs;
  }

  /** Throws ScriptException for whatever the Python code that {@code work} calls raises. */
  public <T extends @Nullable Object> T run(Supplier<T> work) {
    ThreadState thread = Py.getThreadState();
    TraceFunction outer = thread.tracefunc;
    Watch watch = new Watch();
    thread.tracefunc = watch;
    try {
      return work.get();
    } catch (PyException e) {
      throw watch.overrun == null ? ScriptException.of(e) : watch.overrun;
    } catch (ScriptException e) {
      throw watch.overrun == null ? e : watch.overrun;
    } finally {
      thread.tracefunc = outer;
    }
  }

  private final class Watch extends TraceFunction {
    private final long startNs = System.nanoTime();
    private long checkedNs = startNs;
    private long startCpuNs = -1;
    @Nullable ScriptException overrun;

    @Override
    public TraceFunction traceLine(PyFrame frame, int line) {
      if (overrun == null && isOver()) {
        overrun = ScriptException.overrun(frame, "stopped after " + limitMs + " ms");
      }
      if (overrun != null) {
        // Raised again at every line, so that no except clause can carry on.
        throw new PyException(Py.KeyboardInterrupt);
      }
      return this;
    }

    @Override
    public TraceFunction traceCall(PyFrame frame) {
      return this;
    }

    @Override
    public TraceFunction traceReturn(PyFrame frame, PyObject result) {
      return this;
    }

    @Override
    public TraceFunction traceException(PyFrame frame, PyException failure) {
      return this;
    }

    private boolean isOver() {
      long nowNs = System.nanoTime();
      if (nowNs - checkedNs < CHECK_PERIOD_NS) {
        return false;
      }
      checkedNs = nowNs;
      long cpuNs = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      if (startCpuNs < 0) {
        startCpuNs = cpuNs;
      }
      long limitNs = limitMs * 1_000_000;
      return cpuNs - startCpuNs > limitNs || nowNs - startNs > WAITING_FACTOR * limitNs;
    }
  }
}
