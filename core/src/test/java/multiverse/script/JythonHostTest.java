package multiverse.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import multiverse.geometry.Point;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.python.core.PyStringMap;

class JythonHostTest {
  private static final JythonHost HOST = new JythonHost();
  private static final String TEXT = "世界 😀 café";

  @TempDir Path folder;

  private Path write(String name, String source) throws IOException {
    return Files.writeString(folder.resolve(name), source);
  }

  @Test
  void eachRunHasItsOwnNamespaceAndStarImportsWork() throws IOException {
    Script script =
        HOST.compile(
            write(
                "a.py",
                """
                from java.lang import *
                from multiverse.server.util import *
                import random, json
                assert 'seen' not in globals()
                seen = Math.abs(n)
                Log.debug("done")
                """));
    assertThat(script.run(Map.of("n", -1)).__finditem__("seen").asInt()).isEqualTo(1);
    assertThat(script.run(Map.of("n", -2)).__finditem__("seen").asInt()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"x = f'{1}'", "async def f(): pass", "def f(a: int): pass", "print('a', end='')"})
  void python3SyntaxIsNamed(String line) throws IOException {
    Path file = write("three.py", "a = 1\n" + line + "\n");
    assertThatThrownBy(() -> HOST.compile(file))
        .hasMessageStartingWith(file + ":2: SyntaxError")
        .hasMessageContaining("Python 2.7");
  }

  @Test
  void aMissingFileIsNamed() {
    Path file = folder.resolve("gone.py");
    assertThatThrownBy(() -> HOST.compile(file)).hasMessage(file + ": no such file");
  }

  @Test
  void exceptionsGiveTheInnermostLineOfTheUsersFile() throws IOException {
    Path file =
        write(
            "raises.py",
            """
            import random
            def python(): raise ValueError("né")
            def java(): point.requireInWorld()
            def library(): random.choice([])
            """);
    PyStringMap script = HOST.compile(file).run(Map.of("point", new Point(Double.NaN, 0, 0)));
    assertThatThrownBy(() -> Script.call(script.__finditem__("python")))
        .hasMessage(file + ":2: ValueError: né");
    assertThatThrownBy(() -> Script.call(script.__finditem__("java")))
        .hasMessageStartingWith(file + ":3: IllegalArgumentException: (NaN");
    assertThatThrownBy(() -> Script.call(script.__finditem__("library")))
        .hasMessageStartingWith(file + ":4: IndexError");
  }

  @Test
  void aFileInAnotherEncodingIsNamed() throws IOException {
    Path file =
        Files.writeString(folder.resolve("latin.py"), "x = 'café'\n", StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() -> HOST.compile(file))
        .hasMessageStartingWith(file.toString())
        .hasMessageContaining("save the file as UTF-8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\ufeff", "# -*- coding: utf-8 -*-\r\n", "\ufeff# coding=UTF-8\r\n"})
  void textArrivesUnchanged(String start) throws IOException {
    List<String> heard = new ArrayList<>();
    write("sibling.py", start + "text = '" + TEXT + "'\r\n");
    String source =
        "import sibling\r\nheard.add('%1$s')\r\nif True:\r\n  heard.add(u'%1$s')\r\n  heard.add(sibling.text)"
            .formatted(TEXT);
    HOST.compile(write("text.py", start + source)).run(Map.of("heard", heard));
    assertThat(heard).containsExactly(TEXT, TEXT, TEXT);
  }

  @Test
  void aModuleGetsItsScriptsGlobalsThoughALaterHostKnowsItsFolder() throws IOException {
    write("doubling.py", "twice = 2 * given\n");
    Path script = write("main.py", "from doubling import twice\n");
    JythonHost first = new JythonHost();
    new JythonHost().compile(script);
    assertThat(
            first
                .runAfresh(script, Map.of("given", 4), new TimeLimit(60_000))
                .__finditem__("twice"))
        .hasToString("8");
  }

  @Test
  void errorsNameAPathOutsideAscii() throws IOException {
    assertThat(System.getProperty("sun.jnu.encoding"))
        .as("the encoding of file names: the tests need a UTF-8 locale")
        .isEqualTo("UTF-8");
    Path raises = write(TEXT + ".py", "\n1 / 0\n");
    assertThatThrownBy(() -> HOST.compile(raises).run(Map.of()))
        .hasMessageStartingWith(raises + ":2: ZeroDivisionError");
    Path broken = write(TEXT + "2.py", "\n'" + TEXT + "' +* 2\n");
    assertThatThrownBy(() -> HOST.compile(broken))
        .hasMessageStartingWith(broken + ":2: SyntaxError");
  }
}
