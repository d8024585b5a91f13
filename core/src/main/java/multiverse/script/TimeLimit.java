package multiverse.script;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.lang.management.ManagementFactory;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.logging.log4j.LogManager;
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
 * single call into Java, other than a regular expression, cannot be cut short, so the log names its
 * line while it lasts. Thread-safe.
 */
public final class TimeLimit {
  private static final int WAITING_FACTOR = 8;

  /** Most runs end sooner than this, and are spared the system call that reads processor time. */
  private static final long CHECK_PERIOD_NS = 1_000_000;

  private static final long REPORT_PERIOD_MS = 1000;
  private static final Set<Watch> RUNNING = ConcurrentHashMap.newKeySet();

  static {
    var unused =
        Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("script-watch", true))
            .scheduleWithFixedDelay(
                () -> RUNNING.forEach(Watch::reportIfStuck),
                REPORT_PERIOD_MS,
                REPORT_PERIOD_MS,
                TimeUnit.MILLISECONDS);
  }

  private final long limitMs;

  public TimeLimit(long limitMs) {
    this.limitMs = limitMs;
  }

  /** Throws ScriptException for whatever the Python code that {@code work} calls raises. */
  public <T extends @Nullable Object> T run(Supplier<T> work) {
    ThreadState thread = Py.getThreadState();
    TraceFunction outer = thread.tracefunc;
    PyFrame caller = thread.frame;
    Watch watch = new Watch(thread);
    thread.tracefunc = watch;
    RUNNING.add(watch);
    try {
      return work.get();
    } catch (PyException e) {
      throw watch.overrun == null ? ScriptException.of(e) : watch.overrun;
    } catch (ScriptException e) {
      throw watch.overrun == null ? e : watch.overrun;
    } catch (OutOfMemoryError e) {
      // Outside any line, as when a huge result is converted.
      throw ScriptException.of(Py.JavaError(e));
    } finally {
      RUNNING.remove(watch);
      thread.tracefunc = outer;
      // Jython leaves its frame in place if it fails while it handles an Error.
      thread.frame = caller;
    }
  }

  /** For long work within one line. Throws if this thread's script has run out of time. */
  static void check() {
    ThreadState thread = Py.getThreadState();
    if (thread.tracefunc instanceof Watch watch && thread.frame != null) {
      watch.traceLine(thread.frame, thread.frame.f_lineno);
    }
  }

  private final class Watch extends TraceFunction {
    private final long startNs = System.nanoTime();
    private long checkedNs = startNs;
    private long startCpuNs = -1;
    @Nullable ScriptException overrun;
    private final ThreadState thread;

    /** Only the reporting thread uses it. */
    private long reportAfterMs = limitMs + REPORT_PERIOD_MS;

    Watch(ThreadState thread) {
      this.thread = thread;
    }

    void reportIfStuck() {
      long elapsedMs = (System.nanoTime() - startNs) / 1_000_000;
      // Read without a lock: the frame of a script that is stuck does not change.
      PyFrame frame = thread.frame;
      if (elapsedMs >= reportAfterMs && frame != null) {
        reportAfterMs = 2 * elapsedMs;
        LogManager.getLogger(TimeLimit.class)
            .warn(
                "{}: still running after {} ms, in a call that cannot be stopped",
                ScriptException.overrun(frame, "").place(),
                elapsedMs);
      }
    }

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
