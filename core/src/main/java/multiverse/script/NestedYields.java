package multiverse.script;

import org.python.antlr.PythonTree;
import org.python.antlr.Visitor;
import org.python.antlr.ast.AugAssign;
import org.python.antlr.ast.BinOp;
import org.python.antlr.ast.Call;
import org.python.antlr.ast.Compare;
import org.python.antlr.ast.ListComp;
import org.python.antlr.ast.Name;
import org.python.antlr.ast.Yield;

/**
 * Refuses the yields that Jython 2.7.4 miscompiles, with an error that names no line: those in a
 * comparison or a comprehension, and those with three or more values waiting on the JVM's stack.
 */
final class NestedYields extends Visitor {
  private static final int TOO_MANY = 3;

  /** The function and the thread's state. */
  private static final int VALUES_OF_A_CALL = 2;

  private final String file;
  private int waiting;

  private NestedYields(String file) {
    this.file = file;
  }

  /** Throws ScriptException. */
  static void check(PythonTree tree, String file) {
    Trees.walk(tree, new NestedYields(file));
  }

  @Override
  public Object visitYield(Yield expression) throws Exception {
    if (waiting >= TOO_MANY) {
      throw new ScriptException(
          file,
          expression.getLineno(),
          "Jython cannot run a yield this deep in an expression: write result = yield ... on a line of its own",
          null);
    }
    return inside(expression, 0);
  }

  @Override
  public Object visitCall(Call call) throws Exception {
    return inside(call, VALUES_OF_A_CALL + Math.max(0, call.getInternalArgs().size() - 1));
  }

  @Override
  public Object visitBinOp(BinOp operation) throws Exception {
    return inside(operation, 1);
  }

  @Override
  public Object visitCompare(Compare comparison) throws Exception {
    return inside(comparison, TOO_MANY);
  }

  @Override
  public Object visitListComp(ListComp comprehension) throws Exception {
    return inside(comprehension, TOO_MANY);
  }

  @Override
  public Object visitAugAssign(AugAssign assignment) throws Exception {
    return inside(assignment, assignment.getInternalTarget() instanceof Name ? 0 : TOO_MANY);
  }

  private Object inside(PythonTree node, int values) throws Exception {
    waiting += values;
    traverse(node);
    waiting -= values;
    return node;
  }
}
