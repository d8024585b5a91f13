package multiverse.script;

import org.python.antlr.PythonTree;
import org.python.antlr.Visitor;

/** Jython's visitors declare a checked exception that ours never throw. */
public final class Trees {
  private Trees() {}

  /** Passes on a visitor's ScriptException. */
  public static void walk(PythonTree tree, Visitor visitor) {
    try {
      visitor.visit(tree);
    } catch (Exception e) {
      throw e instanceof ScriptException found
          ? found
          : new IllegalStateException("cannot walk a parsed script", e);
    }
  }
}
