package multiverse.tests.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.xml.parsers.DocumentBuilderFactory;
import multiverse.tests.harness.ScratchWorld;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** {@code multiverse.sh check}. */
class CheckTest {
  @AutoClose private final ScratchWorld scratch = new ScratchWorld();
  private final Path world = scratch.folder().resolve("my world");
  private final Path report = scratch.folder().resolve("reports/check.xml");

  @Test
  void aNewWorldPassesItsTestsAndThoseOfTheManual() throws Exception {
    scratch.multiverse("new", world.toString()).succeeds();
    String examples =
        Pattern.compile("```python\n(.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(ScratchWorld.HOME.resolve("docs/testing.md")))
            .results()
            .map(example -> example.group(1))
            .collect(Collectors.joining("\n"));
    Files.writeString(
        Files.createDirectory(world.resolve("tests")).resolve("test_manual.py"),
        "\ufeff" + examples.replace("\n", "\r\n"));

    assertThat(check(0)).contains("7 of 7 passed");
    assertThat(results())
        .hasSize(7)
        .containsEntry("tests.test_manual test_visits_are_private", "ok");
    assertThat(scratch.var()).doesNotExist();
  }

  @Test
  void theSampleWorldPassesItsTests() {
    assertThat(scratch.multiverse("check").succeeds()).contains("test_a_wolf_dies_once");
  }

  @Test
  void whateverGoesWrongIsReportedWithItsCause() throws Exception {
    PathUtils.copyDirectory(
        ScratchWorld.HOME.resolve("tests/src/test/resources/worlds/checked"), world);
    Map<String, String> badFiles =
        Map.of(
            "test_empty", "def check(game): pass",
            "Test_syntax", "def test_a(game) pass",
            "test_twice", "def test_a(game): assert False\ndef test_a(game): pass",
            "test_class", "class Rules:\n  def test_a(self): assert False\ndef test_b(game): pass",
            "test_tuple", "def test_a(game): assert (False, 'why')");
    for (Map.Entry<String, String> file : badFiles.entrySet()) {
      Files.writeString(world.resolve(file.getKey() + ".py"), file.getValue() + "\n");
    }

    assertThat(check(1, "--timeout", "10"))
        .contains(
            "test_cases.py:26: AssertionError: it compared 2 with 3",
            "on_command /divide failed on Player 1",
            "on_timer divide failed",
            "ValueError: in a behaviour",
            "Unknown command /typo",
            "still running after 10.0 s",
            "in test_error_hangs",
            "test_twice.py:2: a second test_a hides the first",
            "game.declined() checks nothing without a with block",
            "a test cannot set visible_to",
            "4 of 25 passed");
    assertThat(results())
        .hasSize(25)
        .allSatisfy(
            (test, result) ->
                assertThat(result)
                    .as(test)
                    .isEqualTo(test.endsWith("(loading)") ? "error" : test.split("_")[2]));
  }

  @Test
  void aCheckWithoutTestsOrWithoutAnEndFails() throws Exception {
    Files.writeString(Files.createDirectory(world).resolve("world.py"), "import os\nos._exit(0)\n");
    assertThat(check(1)).contains("there is no test_*.py");

    Files.writeString(world.resolve("test_a.py"), "def test_a(game): pass\n");
    assertThat(check(1)).contains("ended before it had finished");
    assertThat(results()).containsExactly(Map.entry("check (run)", "error"));

    Files.writeString(world.resolve("world.py"), "world.marker('spawn', (0, 0))\n");
    assertThat(check(1, "--only", "tset")).contains("no test has \"tset\"");
  }

  private String check(int exitCode, String... flags) {
    return scratch
        .multiverse(
            ObjectArrays.concat(
                new String[] {"check", world.toString(), "--junit", report.toString()},
                flags,
                String.class))
        .exitsWith(exitCode);
  }

  /** By file and name: ok, or the name of the element that says what went wrong. */
  private Map<String, String> results() throws Exception {
    NodeList cases =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(report.toFile())
            .getElementsByTagName("testcase");
    Map<String, String> results = new LinkedHashMap<>();
    for (int i = 0; i < cases.getLength(); i++) {
      Element test = (Element) cases.item(i);
      results.put(
          test.getAttribute("classname") + " " + test.getAttribute("name"),
          test.getFirstChild() instanceof Element first && first.hasAttribute("message")
              ? first.getTagName()
              : "ok");
    }
    return results;
  }
}
