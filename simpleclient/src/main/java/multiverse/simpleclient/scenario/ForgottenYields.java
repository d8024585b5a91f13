package multiverse.simpleclient.scenario;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import multiverse.script.JythonHost;
import multiverse.script.ScriptException;
import multiverse.script.Trees;
import org.python.antlr.PythonTree;
import org.python.antlr.Visitor;
import org.python.antlr.ast.Attribute;
import org.python.antlr.ast.Call;
import org.python.antlr.ast.Expr;
import org.python.antlr.ast.FunctionDef;
import org.python.antlr.ast.Name;
import org.python.antlr.ast.Yield;

/** Finds the statements of scripts that call something and drop its result. Thread-safe. */
final class ForgottenYields {
  private record BareCall(int line, String function) {}

  private final Map<String, Set<BareCall>> byFile = new ConcurrentHashMap<>();

  static ScriptException error(String file, int line, String function) {
    return new ScriptException(
        file,
        line,
        "forgotten yield: write \"yield\" before the call of "
            + function
            + "(), or pass it to swarm.spawn()",
        null);
  }

  /** Throws ScriptException if the file calls one of its own generators, or time.sleep, so. */
  void check(String file) {
    byFile.computeIfAbsent(file, ForgottenYields::read);
  }

  /** True if the call of the function at that line is a statement of its own. */
  boolean dropsResult(String file, int line, String function) {
    return byFile
        .computeIfAbsent(file, ForgottenYields::read)
        .contains(new BareCall(line, function));
  }

  private static Set<BareCall> read(String file) {
    if (!Files.isRegularFile(Path.of(file))) {
      return Set.of();
    }
    Reader reader = new Reader(file);
    Trees.walk(JythonHost.parse(Path.of(file)), reader);
    for (BareCall call : reader.ofOwnFunctions) {
      if (reader.generators.contains(call.function)) {
        throw error(file, call.line, call.function);
      }
    }
    return reader.ofMethods;
  }

  private static final class Reader extends Visitor {
    final Set<BareCall> ofMethods = new HashSet<>();
    final List<BareCall> ofOwnFunctions = new ArrayList<>();
    final Set<String> generators = new HashSet<>();
    private final String file;
    private String function = "";

    Reader(String file) {
      this.file = file;
    }

    @Override
    public Object visitFunctionDef(FunctionDef definition) throws Exception {
      String outer = function;
      function = definition.getInternalName();
      traverse(definition);
      function = outer;
      return definition;
    }

    @Override
    public Object visitYield(Yield expression) throws Exception {
      generators.add(function);
      traverse(expression);
      return expression;
    }

    @Override
    public Object visitExpr(Expr statement) throws Exception {
      if (statement.getInternalValue() instanceof Call call) {
        int line = statement.getLineno();
        if (call.getInternalFunc() instanceof Attribute method) {
          String owner = nameOf(method.getInternalValue());
          if (owner.equals("time") && method.getInternalAttr().equals("sleep")) {
            throw new ScriptException(
                file, line, "time.sleep() would stop every bot: write yield swarm.sleep()", null);
          }
          (owner.equals("self") ? ofOwnFunctions : ofMethods)
              .add(new BareCall(line, method.getInternalAttr()));
        } else {
          ofOwnFunctions.add(new BareCall(line, nameOf(call.getInternalFunc())));
        }
      }
      traverse(statement);
      return statement;
    }

    private static String nameOf(PythonTree expression) {
      return expression instanceof Name name ? name.getInternalId() : "?";
    }
  }
}
