package multiverse.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each script here has more in one block than a JVM method holds. */
class LongScriptTest {
  private static final JythonHost HOST = new JythonHost();
  private static final int COUNT = 1200;
  private static final String ADD = "add(#, at=(#, 1.5), name='n#')";
  private static final String ROW = "(#, dict(at=(#, 1.5), name='n#'))";

  @TempDir Path folder;
  private final List<Integer> seen = new ArrayList<>();

  /** Repeats each line that has a #, with its number in that place. */
  private Path write(String name, String source) throws IOException {
    String whole =
        source
            .replace("ADD", ADD)
            .replace("ROW", ROW)
            .lines()
            .flatMap(
                line ->
                    IntStream.range(0, line.contains("#") ? COUNT : 1)
                        .mapToObj(i -> line.replace("#", String.valueOf(i))))
            .collect(Collectors.joining("\n", "", "\n"));
    return Files.writeString(folder.resolve(name), whole);
  }

  private void run(String source) throws IOException {
    write("helper.py", "def add(n, at, name): seen.add(n)");
    HOST.runAfresh(write("long.py", source), Map.of("seen", seen), new TimeLimit(60_000));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ADD",
        "def f#(): ADD\nf#()",
        "if not seen:\n  ADD\nelse:\n  ADD",
        "for i in 1, 2:\n  try:\n    ADD\n    if i: break\n  except KeyError:\n    ADD",
        "def build(add):\n  def inner():\n    ADD\n    yield 1\n  return inner\nf = build(add)\ndel add\nlist(f())",
        "class A(object):\n  def __go(self): pass\n  def build(self):\n    ADD\n    self.__go()\nA().build()",
        "rows = [\nROW,\n]\nassert type(rows) is list\nfor n, more in rows: add(n, **more)",
        "def f(dict):\n  return (\nROW,\n)\nassert type(f(dict)) is tuple\nfor n, more in f(dict): add(n, **more)",
        "d = dict(big={'rows': {\n#: ROW,\n}})['big']['rows']\nfor n in sorted(d): add(n, **d[n][1])",
        "s = {\nint(str(abs(#))),\n}\nassert type(s) is set\nfor n in sorted(s): seen.add(n)",
        "class Table:\n  one = 1\n  rows = [\n(# * one, ROW),\n]\nfor n, _ in Table.rows: seen.add(n)"
      })
  void everythingRunsOnceAndInOrder(String source) throws IOException {
    run("from helper import add\n" + source);
    assertThat(seen).isEqualTo(IntStream.range(0, COUNT).boxed().toList());
  }

  @Test
  void theHeadOfAFileHoldsForAllOfIt() throws IOException {
    run(
        """
        "The doc"
        from __future__ import division
        "Not the doc"
        from helper import add
        ADD
        assert __doc__ == "The doc"
        seen.add(int(3 / 2 * -2))
        """);
    assertThat(seen).hasSize(COUNT + 1).endsWith(-3);
  }

  /** Each script asserts what it would mean if it were short. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "def f():\n  x = [1]\n  str(lambda: x)\n  ADD\n  x.append(2)\n  assert x == [1, 2]\nx = []\nf()",
        "n = 0\ndef f():\n  global n\n  n = 1\n  ADD\n  got.append(n)\nf()\nassert got == [1]",
        "def f():\n  x = 1\n  ADD\n  del x\n  ADD\n  got.append(x)\ntry: f()\nexcept NameError: pass\nassert not got",
        "x = 1\ndef f():\n  ADD\n  got.append(x)\n  x = 2\ntry: f()\nexcept NameError: pass\nassert not got",
        "def mark(f): return got.append(f.__doc__) or f\n@mark\ndef f():\n  'doc'\n  ADD\nassert got == ['doc']",
        "class A:\n  'doc'\n  x = 1\n  ADD\n  got.append(x)\nassert (got, A.__doc__, A.__module__) == ([1], 'doc', __name__)",
        "def f(k):\n  return [[\n(i + k, ROW),\n][0][0] for i in 1, 2]\nassert f(10) == [11, 12]",
        "g = ([\n(i, ROW),\n][0][0] for i in (1, 2))\nassert list(g) == [1, 2] and 'i' not in globals()",
        "def f(x):\n  ADD\n  got.append('%(x)s' % locals() + '{x}'.format(**locals()))\nf(1)\nassert got == ['11']",
        "x = 1\ndef f(x):\n  def g():\n    global x\n    ADD\n    got.append(x)\n  g()\nf(2)\nassert got == [1]",
        "try:\n  try: 1 / 0\n  except Exception:\n    ADD\n    raise\nexcept ZeroDivisionError: got.append(1)\nassert got",
        "for i in 1, 2:\n  for j in ():\n    pass\n  else:\n    ADD\n    continue\n  got.append(i)\nassert not got",
        "def f():\n  for i in 1, 2:\n    ADD\n    got.append(i)\n    yield i\nassert list(f()) == got == [1, 2]",
        "ADD\nimport sys\nassert sys._getframe().f_lineno == 1204 and u'\u00e9' == '\u00e9'",
        "ADD\nimport town\nglobals().update(vars(town))\nwhile True:\n  break\n  ADD\nfor i in 1, 2:\n  got.append(i)\n  ADD\n  break\nassert got == [1] and len(seen) == 3600"
      })
  void aLongScriptMeansWhatAShortOneDoes(String source) throws IOException {
    write("town.py", "from helper import add\nADD");
    run("from helper import add\ngot = []\n" + source + "\nseen.add(-1)");
    assertThat(seen).endsWith(-1);
  }

  @Test
  void aFaultInALongModuleHasItsTrueLines() throws IOException {
    Path module = write("town.py", "from helper import add\nADD\ndef f():\n  ADD\n  1 / 0\nf()");
    assertThatThrownBy(() -> run("\nimport town"))
        .hasMessageStartingWith(module + ":" + (2 * COUNT + 3) + ": ZeroDivisionError")
        .satisfies(
            fault ->
                assertThat(Traceback.of((ScriptException) fault).lines().strip().lines())
                    .satisfiesExactly(
                        call -> assertThat(call).endsWith((2 * COUNT + 4) + ", in <module>"),
                        call -> assertThat(call).endsWith((2 * COUNT + 3) + ", in f")));
  }

  @Test
  void aFaultInALongLiteralIsAtItsStatementAsInAShortOne() {
    assertThatThrownBy(() -> run("\n\nrows = [\nROW,\nmissing]"))
        .hasMessageContaining("long.py:3: NameError");
  }

  @Test
  void aFunctionThatCannotBeSplitIsNamed() {
    assertThatThrownBy(() -> run("x = 1\ndef build():\n  x = ADD\nbuild()"))
        .hasMessageContaining("long.py:2: what begins here is too long");
  }
}
