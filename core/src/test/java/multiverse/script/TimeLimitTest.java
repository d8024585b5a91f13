package multiverse.script;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeLimitTest {
  private static final JythonHost HOST = new JythonHost();

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "while True: pass",
        "while 1:\n  try:\n    while 1: pass\n  except: pass",
        "import itertools\n[0 for i in itertools.count() if i < 0]",
        "import itertools\nany(i < 0 for i in itertools.count())",
        "def f(n): return n and f(n - 1) + f(n - 1)\nf(60)",
        "import time\nwhile True: time.sleep(0.02)"
      })
  void codeThatNeverEndsIsStopped(String source) throws IOException {
    Script script = HOST.compile(Files.writeString(folder.resolve("loop.py"), source + "\n"));
    assertThatThrownBy(() -> new TimeLimit(20).run(() -> script.run(Map.of())))
        .hasMessageMatching(".*loop.py:[1-4]: stopped after 20 ms")
        .matches(failure -> ((ScriptException) failure).isOverrun());
  }

  @ParameterizedTest
  @ValueSource(strings = {"match(text)", "search(text)", "sub('', text)", "findall(text)"})
  void aRegularExpressionThatBacktracksIsStopped(String use) throws IOException {
    String source = "import re\nwords = re.compile(r'(\\w+\\s?)+$')\ndef f(text): words." + use;
    var f =
        HOST.compile(Files.writeString(folder.resolve("words.py"), source))
            .run(Map.of())
            .__finditem__("f");
    assertThatThrownBy(() -> new TimeLimit(20).run(() -> Script.call(f, "a".repeat(26) + "!")))
        .hasMessageEndingWith("words.py:3: stopped after 20 ms");
  }
}
