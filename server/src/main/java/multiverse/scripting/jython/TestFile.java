package multiverse.scripting.jython;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import multiverse.script.ScriptException;
import multiverse.script.Trees;
import org.python.antlr.PythonTree;
import org.python.antlr.Visitor;
import org.python.antlr.ast.Assert;
import org.python.antlr.ast.Call;
import org.python.antlr.ast.ClassDef;
import org.python.antlr.ast.Compare;
import org.python.antlr.ast.FunctionDef;
import org.python.antlr.ast.Name;
import org.python.antlr.ast.Num;
import org.python.antlr.ast.Str;
import org.python.antlr.ast.Tuple;
import org.python.antlr.ast.expr_contextType;
import org.python.antlr.base.expr;
import org.python.antlr.base.mod;
import org.python.core.Py;

/**
 * Goes through the syntax tree of a file of tests. It refuses what would pass without testing
 * anything, and makes a failed {@code assert} show the values that it compared.
 */
final class TestFile extends Visitor {
  /** The globals that the changed assertions call. No script can spell their names. */
  static final String NOTE = "@note";

  static final String EXPLAIN = "@explain";

  private final Path file;
  private final Set<String> testNames = new HashSet<>();
  private int depth;

  TestFile(Path file) {
    this.file = file;
  }

  /** Throws ScriptException. */
  void prepare(mod tree) {
    Trees.walk(tree, this);
  }

  @Override
  public Object visitFunctionDef(FunctionDef function) throws Exception {
    String name = function.getInternalName();
    if (name.startsWith("test_") && depth > 0) {
      throw refusal(
          function.getLineno(), name + " would never run: a test is a function at the top level");
    } else if (name.startsWith("test_") && !testNames.add(name)) {
      throw refusal(function.getLineno(), "a second " + name + " hides the first");
    }
    return descend(function);
  }

  @Override
  public Object visitClassDef(ClassDef definition) throws Exception {
    return descend(definition);
  }

  @Override
  public Object visitAssert(Assert assertion) {
    expr test = assertion.getInternalTest();
    if (test instanceof Tuple) {
      throw refusal(
          assertion.getLineno(), "a tuple is always true: write assert without the parentheses");
    }
    if (assertion.getInternalMsg() == null && test instanceof Compare comparison) {
      comparison.setLeft(noted(assertion, 0, comparison.getInternalLeft()));
      List<expr> others = comparison.getInternalComparators();
      for (int i = 0; i < others.size(); i++) {
        others.set(i, noted(assertion, i + 1, others.get(i)));
      }
      assertion.setMsg(call(assertion, EXPLAIN));
    }
    return assertion;
  }

  private Object descend(PythonTree definition) throws Exception {
    depth++;
    traverse(definition);
    depth--;
    return definition;
  }

  private expr noted(Assert assertion, int index, expr operand) {
    return call(assertion, NOTE, new Num(assertion, Py.newInteger(index)), operand);
  }

  /** The first argument tells the assertion apart from any that its operands run. */
  private expr call(Assert assertion, String function, expr... more) {
    List<expr> arguments = new ArrayList<>();
    arguments.add(new Str(assertion, Py.newUnicode(file + ":" + assertion.getLineno())));
    arguments.addAll(List.of(more));
    Name name = new Name(assertion, function, expr_contextType.Load);
    return new Call(assertion, name, arguments, new ArrayList<>(), null, null);
  }

  private ScriptException refusal(int line, String reason) {
    return new ScriptException(file.toString(), line, reason, null);
  }
}
