package multiverse.script;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.python.antlr.base.mod;
import org.python.core.CompileMode;
import org.python.core.CompilerFlags;
import org.python.core.Options;
import org.python.core.ParserFacade;
import org.python.core.Py;
import org.python.core.PyCode;
import org.python.core.PyDictionary;
import org.python.core.PyException;
import org.python.core.PyList;
import org.python.core.PyObject;
import org.python.core.PyStringMap;
import org.python.core.PySystemState;
import org.python.core.codecs;
import org.python.modules.zipimport.zipimport;

/**
 * Compiles scripts. Jython has one runtime for the process, which the first host starts and later
 * ones share. Thread-safe.
 */
public final class JythonHost {
  private static final String UTF_8 = "utf-8";

  private final SiblingImporter importer = new SiblingImporter(this::compile);

  public JythonHost() {
    start();
    putImporterFirst();
  }

  /** Throws ScriptException. The script may import the .py files that lie beside it. */
  public Script compile(Path file) {
    return compile(file, tree -> {});
  }

  /**
   * As {@link #compile(Path)}, for a script whose syntax tree is to be checked or changed first.
   */
  public Script compile(Path file, Consumer<mod> prepare) {
    return parse(
        file,
        (tree, flags) -> {
          TextLiterals.decode(tree, Objects.requireNonNullElse(flags.encoding, UTF_8));
          NestedYields.check(tree, file.toString());
          prepare.accept(tree);
          importer.searchBeside(file);
          List<Parts.Part<mod>> moved = Splitter.split(file, tree);
          // This comes first, since it adds what the script imports from __future__ to the flags.
          PyCode code = compile(file, tree, flags);
          return new Script(
              file,
              code,
              new Parts(
                  file,
                  moved.stream()
                      .map(part -> part.map(piece -> compile(file, piece, flags)))
                      .toList()));
        });
  }

  private static PyCode compile(Path file, mod tree, CompilerFlags flags) {
    try {
      return Py.compile_flags(tree, file.toString(), CompileMode.exec, flags);
    } catch (PyException e) {
      if (!ScriptException.of(e).reason().contains("too large")) {
        throw e;
      }
      int line =
          tree instanceof org.python.antlr.ast.Module module
              ? Collections.max(
                      module.getInternalBody(),
                      Comparator.comparingInt(statement -> Survey.of(statement).nodes))
                  .getLineno()
              : ((org.python.antlr.ast.Expression) tree).getInternalBody().getLineno();
      throw new ScriptException(
          file.toString(),
          line,
          "what begins here is too long for Jython: split it into shorter functions or statements",
          e);
    }
  }

  /** The script's syntax tree. A host must have been made. Throws ScriptException. */
  public static mod parse(Path file) {
    return parse(file, (tree, flags) -> tree);
  }

  private static <T> T parse(Path file, BiFunction<mod, CompilerFlags, T> use) {
    byte[] source = read(file);
    CompilerFlags flags = new CompilerFlags();
    flags.encoding = UTF_8;
    try {
      return use.apply(
          ParserFacade.parse(
              new ByteArrayInputStream(source), CompileMode.exec, file.toString(), flags),
          flags);
    } catch (PyException e) {
      throw ScriptException.uncompilable(file, new String(source, StandardCharsets.UTF_8), e);
    }
  }

  /**
   * Runs a script with the files beside it read anew, and gives those the same globals. The limit
   * does not count the time that it takes to compile the script. Throws ScriptException.
   */
  public PyStringMap runAfresh(Path file, Map<String, ?> globals, TimeLimit limit) {
    importer.startAfresh(globals);
    putImporterFirst();
    Script script = compile(file);
    return limit.run(() -> script.run(globals));
  }

  /** Another host of this process may know a module of the same name, and lacks our globals. */
  private void putImporterFirst() {
    PyList finders = Py.getSystemState().meta_path;
    PyObject own = Py.java2py(importer);
    synchronized (JythonHost.class) {
      if (finders.__contains__(own)) {
        finders.remove(own);
      }
      finders.insert(0, own);
    }
  }

  private static byte[] read(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (NoSuchFileException e) {
      throw new ScriptException(file.toString(), 0, "no such file", e);
    } catch (IOException e) {
      throw new ScriptException(file.toString(), 0, "cannot be read: " + e.getMessage(), e);
    }
  }

  private static synchronized void start() {
    if (Py.defaultSystemState != null) {
      return;
    }
    Properties options = new Properties();
    options.setProperty("python.cachedir.skip", "true");
    options.setProperty("python.import.site", "false");
    options.setProperty("python.console.encoding", UTF_8);
    options.setProperty("python.io.encoding", UTF_8);
    options.setProperty("python.verbose", "error");
    // Each generator ends with an exception, and a script's faults are told by Python's lines.
    options.setProperty("python.options.includeJavaStackInExceptions", "false");
    Options.dont_write_bytecode = true;
    RegexSteps.install();
    PySystemState.initialize(System.getProperties(), options);
    PySystemState.packageManager = new JavaPackages();
    codecs.setDefaultEncoding(UTF_8);
    BoundedRange.install();
    forgetJavaClassFiles();
  }

  /**
   * Jython's importer of Python modules lists every file in Jython's jar. Over 20,000 are Java
   * classes, which it never loads, and which would lengthen every full garbage collection.
   */
  private static void forgetJavaClassFiles() {
    for (PyObject files : zipimport._zip_directory_cache.getMap().values()) {
      ((PyDictionary) files)
          .getMap()
          .keySet()
          .removeIf(
              name -> name.toString().endsWith(".class") && !name.toString().endsWith("$py.class"));
    }
  }
}
