package multiverse.scripting.jython;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import multiverse.game.hooks.Declined;
import multiverse.game.hooks.Trigger;
import multiverse.game.instances.WorldSource;
import multiverse.script.JythonHost;
import multiverse.script.Script;
import multiverse.script.ScriptException;
import multiverse.script.Traceback;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyException;
import org.python.core.PyObject;
import org.python.core.PyStringMap;
import org.python.core.ThreadState;
import org.python.core.imp;

/**
 * A world's script, loaded for its tests. What tests call is in {@code multiverse_check.py}. Use it
 * on the thread that made it. Whatever goes wrong in Python is thrown as a ScriptException.
 */
public final class TestedWorld {
  /** The call that runs a test's own function as a hook. Only a tested world has it. */
  public static final String RUN_HOOK = OtherEntity.RELAY_PREFIX + "test";

  /** One function of a test file. */
  public interface Test {
    void run(Object cluster);
  }

  private final JythonHost host = new JythonHost();
  private final PyObject library = imp.load("multiverse_check");
  private final ThreadState thread = Py.getThreadState();
  private final WorldSource source;
  private @Nullable ScriptWorld world;

  public TestedWorld(Path folder, String worldFile) {
    source = new WorldScript(host, folder, worldFile, Runnable::run, this::addRunHook);
  }

  public static boolean isAssertion(ScriptException fault) {
    return fault.getCause() instanceof PyException raised && raised.match(Py.AssertionError);
  }

  public static String describe(ScriptException fault) {
    return (ScriptException.isLibrary(fault.place()) ? fault.reason() : fault.getMessage())
        + Traceback.of(fault).lines();
  }

  public WorldSource source() {
    return source;
  }

  /** By name, in the order of the file. There is at least one. */
  public Map<String, Test> testsIn(Path file) {
    TestFile tree = new TestFile(file);
    PyStringMap globals =
        host.compile(file, tree::prepare)
            .run(
                Map.of(
                    "world",
                    Objects.requireNonNull(world),
                    "Declined",
                    Declined.class,
                    "__name__",
                    Py.newString("test"),
                    TestFile.NOTE,
                    library.__getattr__("note_operand"),
                    TestFile.EXPLAIN,
                    library.__getattr__("explain_assertion")));
    Map<String, Test> tests = new LinkedHashMap<>();
    for (PyObject name : Script.call(library.__getattr__("test_names"), globals).asIterable()) {
      PyObject function = globals.__getitem__(name);
      tests.put(
          name.toString(),
          cluster -> Script.call(library.__getattr__("run_test"), function, cluster));
    }
    if (tests.isEmpty()) {
      throw new ScriptException(file.toString(), 0, "no function here is named test_...", null);
    }
    return tests;
  }

  /** Makes Python's {@code random} repeat itself. */
  public void seedRandom(long seed) {
    Script.call(imp.load("random").__getattr__("seed"), seed);
  }

  /** Where the Python code is now, as lines of a traceback. Any thread may ask. */
  public String currentCalls() {
    return Traceback.of(thread.frame).lines();
  }

  private void addRunHook(ScriptWorld loading) {
    world = loading;
    PyObject function = library.__getattr__("run_as_hook");
    loading.hooks.put(
        new Trigger(Trigger.Kind.CALL, RUN_HOOK),
        List.of(new PythonHook(Trigger.Kind.CALL, "a test's run()", function, false)));
  }
}
