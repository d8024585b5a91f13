package multiverse.simpleclient.scenario;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import multiverse.script.JythonHost;
import org.python.antlr.ast.ClassDef;
import org.python.antlr.ast.ExceptHandler;
import org.python.antlr.ast.For;
import org.python.antlr.ast.FunctionDef;
import org.python.antlr.ast.If;
import org.python.antlr.ast.Module;
import org.python.antlr.ast.Name;
import org.python.antlr.ast.Num;
import org.python.antlr.ast.Pass;
import org.python.antlr.ast.Return;
import org.python.antlr.ast.TryExcept;
import org.python.antlr.ast.TryFinally;
import org.python.antlr.ast.While;
import org.python.antlr.ast.With;
import org.python.antlr.base.stmt;

/** For each line of a script, what its function has left to do afterwards. */
final class Outline {
  /**
   * What follows a statement.
   *
   * @param nextLine that of a later statement which is outside all the loops around it, or 0
   * @param hasMoreInLoop whether a later statement is inside one of them
   * @param isEndless whether one of them is a {@code while True}
   */
  record Sequel(int nextLine, boolean isInLoop, boolean hasMoreInLoop, boolean isEndless) {
    static final Sequel NONE = new Sequel(0, false, false, false);

    private Sequel after(List<stmt> later) {
      return later.stream()
          .filter(each -> !(each instanceof Pass || each instanceof Return))
          .findFirst()
          .map(
              next ->
                  new Sequel(isInLoop ? nextLine : next.getLineno(), isInLoop, isInLoop, isEndless))
          .orElse(this);
    }

    private Sequel inLoop(boolean endless) {
      return new Sequel(nextLine, true, hasMoreInLoop, isEndless || endless);
    }
  }

  private final NavigableMap<Integer, Sequel> byLine = new TreeMap<>();

  Outline(Path file) {
    if (Files.isRegularFile(file) && JythonHost.parse(file) instanceof Module module) {
      read(module.getInternalBody(), Sequel.NONE);
    }
  }

  Sequel at(int line) {
    Map.Entry<Integer, Sequel> statement = byLine.floorEntry(line);
    return statement == null ? Sequel.NONE : statement.getValue();
  }

  /** It reads backwards, so that the first of several statements on a line counts. */
  private void read(List<stmt> block, Sequel outer) {
    for (int i = block.size() - 1; i >= 0; i--) {
      read(block.get(i), outer.after(block.subList(i + 1, block.size())));
    }
  }

  private void read(stmt statement, Sequel sequel) {
    if (statement instanceof FunctionDef function) {
      read(function.getInternalBody(), Sequel.NONE);
    } else if (statement instanceof ClassDef type) {
      read(type.getInternalBody(), Sequel.NONE);
    } else if (statement instanceof While loop) {
      boolean endless =
          loop.getInternalTest() instanceof Num
              || (loop.getInternalTest() instanceof Name name
                  && name.getInternalId().equals("True"));
      readLoop(loop, loop.getInternalBody(), loop.getInternalOrelse(), sequel, endless);
    } else if (statement instanceof For loop) {
      readLoop(loop, loop.getInternalBody(), loop.getInternalOrelse(), sequel, false);
    } else if (statement instanceof If choice) {
      byLine.put(choice.getLineno(), sequel.after(choice.getInternalBody()));
      read(choice.getInternalBody(), sequel);
      read(choice.getInternalOrelse(), sequel);
    } else if (statement instanceof With with) {
      read(with.getInternalBody(), sequel);
    } else if (statement instanceof TryExcept attempt) {
      read(attempt.getInternalBody(), sequel.after(attempt.getInternalOrelse()));
      attempt
          .getInternalHandlers()
          .forEach(handler -> read(((ExceptHandler) handler).getInternalBody(), sequel));
      read(attempt.getInternalOrelse(), sequel);
    } else if (statement instanceof TryFinally attempt) {
      // A finally block runs even when the copy is stopped.
      read(attempt.getInternalBody(), sequel);
      read(attempt.getInternalFinalbody(), sequel);
    } else {
      byLine.put(statement.getLineno(), sequel);
    }
  }

  private void readLoop(
      stmt loop, List<stmt> body, List<stmt> orElse, Sequel sequel, boolean endless) {
    Sequel inside = sequel.after(orElse).inLoop(endless);
    byLine.put(loop.getLineno(), inside.after(body));
    read(body, inside);
    read(orElse, sequel);
  }
}
