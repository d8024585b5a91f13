package multiverse.script;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyModule;
import org.python.core.PyObject;

/**
 * Python's import hook for the files beside a script, so that they are read by the same rules as
 * the script. It is public only because Jython calls it.
 */
public final class SiblingImporter {
  private final Set<Path> folders = new CopyOnWriteArraySet<>();
  private final Set<String> loaded = ConcurrentHashMap.newKeySet();
  private final Function<Path, Script> compiler;
  private volatile Map<String, ?> globals = Map.of();

  SiblingImporter(Function<Path, Script> compiler) {
    this.compiler = compiler;
  }

  /** Forgets the folders and modules so far. Later modules start with these globals. */
  void startAfresh(Map<String, ?> nextGlobals) {
    globals = nextGlobals;
    folders.clear();
    loaded.forEach(name -> Py.getSystemState().modules.invoke("pop", Py.newString(name), Py.None));
    loaded.clear();
  }

  void searchBeside(Path script) {
    folders.add(Objects.requireNonNull(script.toAbsolutePath().getParent()));
  }

  public @Nullable SiblingImporter find_module(String name, @Nullable PyObject packagePath) {
    return locate(name).isPresent() ? this : null;
  }

  public PyObject load_module(String name) {
    Script script = compiler.apply(locate(name).orElseThrow());
    PyModule module = new PyModule(name);
    PyObject modules = Py.getSystemState().modules;
    modules.__setitem__(name.intern(), module);
    loaded.add(name);
    globals.forEach((key, value) -> module.__dict__.__setitem__(key.intern(), Py.java2py(value)));
    try {
      script.runIn(module.__dict__);
    } catch (ScriptException e) {
      modules.__delitem__(name.intern());
      throw e;
    }
    return module;
  }

  private Optional<Path> locate(String name) {
    return folders.stream()
        .map(folder -> folder.resolve(name + ".py"))
        .filter(Files::isRegularFile)
        .findFirst();
  }
}
