package multiverse.script;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.python.antlr.PythonTree;
import org.python.antlr.ast.Call;
import org.python.antlr.ast.ClassDef;
import org.python.antlr.ast.Dict;
import org.python.antlr.ast.Expr;
import org.python.antlr.ast.Expression;
import org.python.antlr.ast.IfExp;
import org.python.antlr.ast.ImportFrom;
import org.python.antlr.ast.Name;
import org.python.antlr.ast.Num;
import org.python.antlr.ast.Pass;
import org.python.antlr.ast.Str;
import org.python.antlr.ast.Tuple;
import org.python.antlr.ast.expr_contextType;
import org.python.antlr.base.expr;
import org.python.antlr.base.mod;
import org.python.antlr.base.stmt;
import org.python.core.AstList;
import org.python.core.Py;
import org.python.core.PyObject;

/**
 * Jython makes one JVM class of a file and one method of a block, and a method holds only 64 KB. So
 * long runs of statements and long literals are moved out of the syntax tree, into pieces that are
 * compiled apart. A call to {@link Parts} takes their place.
 */
final class Splitter {
  /** A node takes about 10 bytes of a method, and seldom over 30. */
  private static final int MAX_NODES = 2000;

  /** A shorter run is not worth a class of its own. */
  private static final int MIN_NODES = 50;

  /** Where code stands, which decides whether it means the same when it is run from elsewhere. */
  private enum Scope {
    MODULE,
    CLASS,
    FUNCTION,
    /** Its locals do not show the variables of the function around it. */
    CLASS_IN_FUNCTION;

    Scope inside(PythonTree node) {
      if (node instanceof ClassDef) {
        return this == MODULE || this == CLASS ? CLASS : CLASS_IN_FUNCTION;
      }
      return Survey.opensScope(node) && this != CLASS_IN_FUNCTION ? FUNCTION : this;
    }

    boolean canMove(Survey code) {
      return this == MODULE ? !code.leavesLoop : this != CLASS_IN_FUNCTION && !code.needsItsScope;
    }
  }

  private final List<Parts.Part<mod>> parts = new ArrayList<>();

  private final String partsName;

  private Splitter(String partsName) {
    this.partsName = partsName;
  }

  /** Changes the tree, unless it is small, and returns what was moved out. */
  static List<Parts.Part<mod>> split(Path file, mod tree) {
    Splitter splitter = new Splitter(Parts.nameIn(file));
    splitter.shrink(tree, tree, Scope.MODULE);
    return splitter.parts;
  }

  /** Returns the node, or what replaces it. */
  private PythonTree shrink(PythonTree node, PythonTree outerStatement, Scope outer) {
    if (Survey.of(node).nodes <= MAX_NODES) {
      return node;
    }
    PythonTree statement = node instanceof stmt ? node : outerStatement;
    Scope scope = outer.inside(node);
    for (PyObject field : node.__getattr__("_fields").asIterable()) {
      String name = field.toString().intern();
      PyObject value = node.__getattr__(name);
      if (value instanceof expr || value instanceof org.python.antlr.base.slice) {
        node.__setattr__(name, shrink((PythonTree) value, statement, scope));
      } else if (value instanceof AstList list
          && !list.isEmpty()
          && (list.get(0) instanceof PythonTree)) {
        List<PythonTree> children = new ArrayList<>();
        for (Object child : list) {
          children.add(shrink((PythonTree) child, statement, scope));
        }
        List<? extends PythonTree> shorter =
            children.get(0) instanceof stmt ? shrinkBlock(children, scope) : children;
        node.__setattr__(name, new AstList(shorter));
      }
    }
    Survey survey = Survey.of(node);
    return survey.nodes > MAX_NODES && scope.canMove(survey)
        ? moveLiteral(node, statement, scope)
        : node;
  }

  private List<stmt> shrinkBlock(List<PythonTree> block, Scope scope) {
    List<stmt> all = block.stream().map(stmt.class::cast).toList();
    if (nodes(all) <= MAX_NODES) {
      return all;
    }
    List<stmt> kept = new ArrayList<>();
    List<stmt> run = new ArrayList<>();
    for (stmt next : all) {
      boolean isHeading =
          (kept.isEmpty()
                  && run.isEmpty()
                  && next instanceof Expr first
                  && first.getInternalValue() instanceof Str)
              || (next instanceof ImportFrom from && "__future__".equals(from.getInternalModule()));
      if (!isHeading && scope.canMove(Survey.of(next))) {
        run.add(next);
      } else {
        kept.addAll(moveRun(run, scope));
        run = new ArrayList<>();
        kept.add(next);
      }
    }
    kept.addAll(moveRun(run, scope));
    return kept;
  }

  private List<stmt> moveRun(List<stmt> run, Scope scope) {
    if (nodes(run) < MIN_NODES) {
      return run;
    }
    stmt at = run.get(0);
    List<mod> pieces =
        cut(
            run.size(),
            i -> Survey.of(run.get(i)).nodes,
            (from, to) -> module(run.subList(from, to)));
    return List.of(new Expr(at, call(Parts.Kind.STATEMENTS, pieces, run, at, scope)));
  }

  private PythonTree moveLiteral(PythonTree node, PythonTree at, Scope scope) {
    Parts.Kind kind;
    List<expr> items;
    if (node instanceof org.python.antlr.ast.List list
        && list.getInternalCtx() == expr_contextType.Load) {
      kind = Parts.Kind.LIST;
      items = list.getInternalElts();
    } else if (node instanceof Tuple tuple && tuple.getInternalCtx() == expr_contextType.Load) {
      kind = Parts.Kind.TUPLE;
      items = tuple.getInternalElts();
    } else if (node instanceof org.python.antlr.ast.Set set) {
      kind = Parts.Kind.SET;
      items = set.getInternalElts();
    } else if (node instanceof Dict dict) {
      kind = Parts.Kind.DICT;
      items =
          IntStream.range(0, dict.getInternalKeys().size())
              .mapToObj(
                  i ->
                      tuple(
                          at,
                          List.of(dict.getInternalKeys().get(i), dict.getInternalValues().get(i))))
              .toList();
    } else {
      return node;
    }
    List<mod> pieces =
        cut(
            items.size(),
            i -> Survey.of(items.get(i)).nodes,
            (from, to) -> new Expression(at, tuple(at, items.subList(from, to))));
    return call(kind, pieces, items, at, scope);
  }

  private expr call(
      Parts.Kind kind,
      List<mod> pieces,
      List<? extends PythonTree> moved,
      PythonTree at,
      Scope scope) {
    expr number = new Num(at, Py.newInteger(parts.size()));
    parts.add(new Parts.Part<>(kind, pieces));
    expr call = new Call(at, name(at, partsName), List.of(number), List.of(), null, null);
    if (scope != Scope.FUNCTION) {
      return call;
    }
    // A function gets only those variables of the functions around it that it mentions.
    Set<String> names = new TreeSet<>();
    moved.forEach(code -> names.addAll(Survey.of(code).names));
    expr neverRun = tuple(at, names.stream().map(id -> name(at, id)).toList());
    return new IfExp(at, new Num(at, Py.One), call, neverRun);
  }

  /** Makes a piece of each range of indexes whose nodes fit in a method. */
  private static List<mod> cut(
      int count, ToIntFunction<Integer> nodesAt, BiFunction<Integer, Integer, mod> piece) {
    List<mod> pieces = new ArrayList<>();
    int from = 0;
    int nodes = 0;
    for (int i = 0; i < count; i++) {
      int more = nodesAt.applyAsInt(i);
      if (i > from && nodes + more > MAX_NODES) {
        pieces.add(piece.apply(from, i));
        from = i;
        nodes = 0;
      }
      nodes += more;
    }
    pieces.add(piece.apply(from, count));
    return pieces;
  }

  private static mod module(List<stmt> statements) {
    stmt at = statements.get(0);
    // A string in the first place would become the script's __doc__.
    List<stmt> body = new ArrayList<>(List.of(new Pass(at)));
    body.addAll(statements);
    return new org.python.antlr.ast.Module(at, body);
  }

  private static int nodes(List<stmt> block) {
    return block.stream().mapToInt(next -> Survey.of(next).nodes).sum();
  }

  private static expr name(PythonTree at, String id) {
    return new Name(at, id, expr_contextType.Load);
  }

  private static expr tuple(PythonTree at, List<expr> items) {
    return new Tuple(at, new ArrayList<>(items), expr_contextType.Load);
  }
}
