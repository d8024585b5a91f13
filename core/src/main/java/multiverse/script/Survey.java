package multiverse.script;

import java.util.HashSet;
import java.util.Set;
import org.python.antlr.PythonTree;
import org.python.antlr.Visitor;
import org.python.antlr.ast.Assign;
import org.python.antlr.ast.Attribute;
import org.python.antlr.ast.Break;
import org.python.antlr.ast.Continue;
import org.python.antlr.ast.DictComp;
import org.python.antlr.ast.Expr;
import org.python.antlr.ast.For;
import org.python.antlr.ast.FunctionDef;
import org.python.antlr.ast.GeneratorExp;
import org.python.antlr.ast.If;
import org.python.antlr.ast.Lambda;
import org.python.antlr.ast.Name;
import org.python.antlr.ast.SetComp;
import org.python.antlr.ast.While;
import org.python.antlr.ast.Yield;
import org.python.antlr.ast.expr_contextType;
import org.python.antlr.base.stmt;

/** What the {@link Splitter} must know of some code before it moves it. */
final class Survey extends Visitor {
  int nodes;
  final Set<String> names = new HashSet<>();

  /** It has a break or continue for a loop outside it. */
  boolean leavesLoop;

  /** It does more with its function or class than read the variables. */
  boolean needsItsScope;

  private int loops;

  private Survey() {}

  static Survey of(PythonTree code) {
    Survey survey = new Survey();
    Trees.walk(code, survey);
    return survey;
  }

  static boolean opensScope(PythonTree node) {
    return node instanceof FunctionDef
        || node instanceof Lambda
        || node instanceof GeneratorExp
        || node instanceof SetComp
        || node instanceof DictComp;
  }

  @Override
  public void traverse(PythonTree node) throws Exception {
    nodes++;
    if (node instanceof Name name) {
      names.add(name.getInternalId());
      needsItsScope |=
          name.getInternalCtx() != expr_contextType.Load || isPrivate(name.getInternalId());
    } else if (node instanceof Attribute attribute) {
      needsItsScope |= isPrivate(attribute.getInternalAttr());
    } else if (node instanceof stmt) {
      needsItsScope |= !(node instanceof Expr || node instanceof Assign || node instanceof If);
      leavesLoop |= loops == 0 && (node instanceof Break || node instanceof Continue);
    } else {
      needsItsScope |= node instanceof Yield || opensScope(node);
    }
    // A break in a loop's else clause belongs to the loop around it.
    boolean isLoop =
        (node instanceof For each && each.getInternalOrelse().isEmpty())
            || (node instanceof While until && until.getInternalOrelse().isEmpty());
    loops += isLoop ? 1 : 0;
    super.traverse(node);
    loops -= isLoop ? 1 : 0;
  }

  /** Python puts the name of the class before such a name. */
  private static boolean isPrivate(String name) {
    return name.startsWith("__") && !name.endsWith("__");
  }
}
