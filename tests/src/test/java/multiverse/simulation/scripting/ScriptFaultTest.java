package multiverse.simulation.scripting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import multiverse.geometry.Point;
import multiverse.platform.role.RoleSettings;
import multiverse.protocol.Extension;
import multiverse.roles.world.metrics.WorldManagerMXBean;
import multiverse.script.ScriptException;
import multiverse.script.ScriptFaults;
import multiverse.settings.Settings;
import multiverse.simulation.harness.ScriptedWorld;
import multiverse.simulation.harness.SimClient;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hooks that do their worst, and scripts that do not load. */
class ScriptFaultTest {
  private static final List<String> HOOKS =
      List.of(
          "on_login",
          "on_logout",
          "on_enter trap",
          "on_leave trap",
          "on_timer tick",
          "on_command /go",
          "on_message go",
          "on_call go",
          "on_spawn rat",
          "on_despawn rat");

  /** All but the first player do the deed, in one of the hooks. */
  private static final String SCRIPT =
      ScriptedWorld.SPAWN
          + """
          world.region("trap", [(20, -5), (30, -5), (30, 5), (20, 5)])
          world.template("rat")
          def deed(entity, hook):
              if entity.name != "bot-1" and hook == "HOOK":
                  DEED
          world.on_login(lambda e: deed(e, "on_login"))
          world.on_logout(lambda e: deed(e, "on_logout"))
          world.on_enter("trap")(lambda e: deed(e, "on_enter trap"))
          world.on_leave("trap")(lambda e: deed(e, "on_leave trap"))
          world.on_timer("tick")(lambda e: deed(e, "on_timer tick"))
          world.on_call("go")(lambda e: deed(e, "on_call go"))
          world.on_message("go")(lambda e, fields: deed(e, "on_message go"))
          world.on_spawn("rat")(lambda e: deed(e, "on_spawn rat"))
          world.on_despawn("rat")(lambda e: deed(e, "on_despawn rat"))
          @world.on_command("go")
          def go(e, text):
              e.after(0, "tick")
              rat = world.spawn("rat")
              for request in (e.call("go"), rat.despawn()):
                  try:
                      yield request
                  except Declined:
                      pass
              deed(e, "on_command /go")
          """;

  private static final Settings STRICT =
      Settings.DEFAULTS.with(RoleSettings.HOOK_TIME_LIMIT_MS.key(), "0.05", "the test");

  @TempDir Path folder;
  private final List<String> logged = new CopyOnWriteArrayList<>();
  private final AbstractAppender log =
      new AbstractAppender("faults", null, null, true, null) {
        @Override
        public void append(LogEvent event) {
          logged.add(event.getMessage().getFormattedMessage());
        }
      };

  /** So that no hook has classes to load within the short limit. */
  @BeforeAll
  static void warmUp(@TempDir Path folder) throws Exception {
    try (ScriptedWorld world = new ScriptedWorld(folder, SCRIPT.replace("DEED", "pass"))) {
      tour(world, world.login());
    }
  }

  @BeforeEach
  void listen() {
    log.start();
    ((Logger) LogManager.getLogger(ScriptFaults.class)).addAppender(log);
  }

  @AfterEach
  void stopListening() {
    ((Logger) LogManager.getLogger(ScriptFaults.class)).removeAppender(log);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          entity.despawn()              |
          entity.teleport((-3000, 500)) |
          raise ValueError("on purpose")| world.py:6: ValueError: on purpose
          while True: pass              | world.py:6: stopped after 50 ms
          """)
  void aDeedInsideEachHookCostsTheWorldNothing(String deed, String fault) throws Exception {
    boolean loops = deed.startsWith("while");
    try (ScriptedWorld world =
        new ScriptedWorld(folder, ScriptedWorld.SPAWN, loops ? STRICT : ScriptedWorld.PATIENT, 1)) {
      SimClient witness = world.login();
      for (String hook : HOOKS) {
        assertThat(world.reload(SCRIPT.replace("HOOK", hook).replace("DEED", deed)).ok()).isTrue();
        logged.clear();
        for (int visit = 0; visit < 2; visit++) {
          SimClient visitor = world.sim.client();
          visitor.resumes = false;
          visitor.login();
          tour(world, visitor);
          world.assertViewIsRight(witness);
          assertThat(world.sim.truth()).as("after %s", hook).containsOnlyKeys(witness.oid());
        }
        if (fault != null) {
          assertThat(logged)
              .singleElement()
              .asString()
              .startsWith(hook + " failed")
              .contains(fault);
          assertThat(world.faults()).containsEntry(hook, 2L);
        }
      }
      assertThat(world.faults()).hasSize(fault == null ? 0 : HOOKS.size());
    }
  }

  @Test
  void aHookThatKeepsOverrunningIsSkippedForAWhile() throws Exception {
    String script =
        ScriptedWorld.SPAWN
            + "@world.on_command('spin')\ndef spin(player, text):\n  while text: pass\n";
    try (ScriptedWorld world = new ScriptedWorld(folder, script, STRICT, 1)) {
      SimClient player = world.login();
      for (int i = 0; i < 20; i++) {
        assertThat(world.declined(player, "/spin on")).contains("script failed");
      }
      assertThat(world.sum(WorldManagerMXBean::getHookOverrunCount)).isEqualTo(3);
      assertThat(world.sum(WorldManagerMXBean::getSkippedHookCount)).isEqualTo(17);
      world.sim.run(10_000);
      world.run(player, "/spin");
    }
  }

  @Test
  void aPlayerWhoMakesAHookOverrunLosesOnlyItsOwnTurns() throws Exception {
    String script =
        ScriptedWorld.SPAWN
            + """
            world.object("oracle", at=(-30, 0))
            @world.on_call("spin")
            @world.on_command("spin")
            def spin(entity, text):
                while text: pass
            @world.on_command("ask")
            def ask(player, text):
                yield (yield world.search(name="oracle"))[0].call("spin", text=text)
            """;
    try (ScriptedWorld world = new ScriptedWorld(folder, script, STRICT, 1)) {
      SimClient spinner = world.login();
      SimClient other = world.login();
      for (String command : List.of("/spin", "/ask")) {
        for (int i = 0; i < 5; i++) {
          world.declined(spinner, command + " on");
        }
        world.run(other, command);
      }
      assertThat(world.sum(WorldManagerMXBean::getHookOverrunCount)).isEqualTo(6);
    }
  }

  @Test
  void aHookThatOverrunsForEveryoneDoesNotStallTheWorldOnceForEach() throws Exception {
    String script =
        ScriptedWorld.SPAWN + "@world.on_login\ndef spin(player):\n  while True: pass\n";
    try (ScriptedWorld world = new ScriptedWorld(folder, script, STRICT, 1)) {
      List<SimClient> players = Stream.generate(world.sim::client).limit(30).toList();
      players.forEach(SimClient::login);
      world.sim.runUntil(() -> players.stream().allMatch(SimClient::isPlaying));
      assertThat(world.sum(WorldManagerMXBean::getHookOverrunCount)).isEqualTo(10);
    }
  }

  @Test
  void eachDistinctErrorIsLoggedOnceWithItsTracebackHookAndEntity() throws Exception {
    String script =
        ScriptedWorld.SPAWN
            + """
            def parse(text):
                return {"0": 1}[text] / int(text)
            @world.on_command("parse")
            def command(player, text):
                parse(text)
            @world.on_command("poke")
            def poke(player, text):
                world.entity(int(text)).tell("Hello")
            """;
    try (ScriptedWorld world = new ScriptedWorld(folder, script)) {
      SimClient player = world.login();
      List.of("a", "0", "a", "0").forEach(text -> world.declined(player, "/parse " + text));
      world.run(player, "/poke 998");
      world.run(player, "/poke 999");
      world.sim.run(2000);

      assertThat(logged)
          .hasSize(3)
          .allMatch(entry -> entry.contains("on bot-1 (OID " + player.oid() + ")"));
      assertThat(logged.get(0))
          .contains("on_command /parse", "KeyError", "line 6, in command", "line 3, in parse");
      assertThat(logged.get(1)).contains("world.py:3: ZeroDivisionError");
      assertThat(logged.get(2))
          .contains(
              "world.py:9: a request that was not yielded failed: There is no entity",
              "line 9, in poke");
      assertThat(world.faults()).isEqualTo(Map.of("on_command /parse", 4L, "on_command /poke", 2L));

      Stream.iterate("b", text -> text + "b")
          .limit(50)
          .forEach(text -> world.declined(player, "/parse " + text));
      assertThat(logged).as("what a player can make it write").hasSize(12);
    }
  }

  @Test
  void aMisuseIsNamedWithItsLine() throws Exception {
    Map<String, String> causes = new LinkedHashMap<>();
    causes.put("p.teleport((float('nan'), 0))", "to must be (x, z)");
    causes.put("p.teleport((2 ** 31, 0))", "within 1000000 m");
    causes.put("p['a'] = 'x' * 20000", "the limit is 16384");
    causes.put("p['shown'] = 'x' * 3000", "the limit is 2048");
    causes.put("p['a'] = object()", "use text, numbers");
    causes.put("a = []; a.append(a); p['a'] = a", "nested more than 16");
    causes.put("p['missing']", "KeyError: u'missing'");
    causes.put("p.after(1, 'typo')", "no @world.on_timer(\"typo\")");
    causes.put("p.every(0, 'tick')", "seconds must be a number from 0.1");
    causes.put("[p.tell('hi') for i in range(5000)]", "at a time");
    causes.put("p.say('x' * 1001)", "1000 characters");
    causes.put("len(world.search())", "yield");
    causes.put("world.entity(1)['a'] = 1", "only its own entity's");
    causes.put("world.marker('late', (0, 0))", "top-level");
    causes.put("f = lambda f: f(f); f(f)", "recursion");
    causes.put("import sys; sys.exit(3)", "SystemExit");
    causes.put("return (world.search() for i in range(5000))", "may yield 1000 times");
    StringBuilder script =
        new StringBuilder(ScriptedWorld.SPAWN + "world.property('shown', 'public')\n");
    List<String> lines = List.copyOf(causes.keySet());
    for (int i = 0; i < lines.size(); i++) {
      script.append(
          "def c%d(p, text): %s\nworld.on_command('c%d')(c%d)\n".formatted(i, lines.get(i), i, i));
    }
    try (ScriptedWorld world = new ScriptedWorld(folder, script.toString())) {
      SimClient player = world.login();
      for (int i = 0; i < lines.size(); i++) {
        logged.clear();
        assertThat(world.declined(player, "/c" + i)).contains("script failed");
        assertThat(logged)
            .singleElement()
            .asString()
            .contains("world.py:" + (3 + 2 * i) + ": ", causes.get(lines.get(i)));
        world.sim.run(100);
      }
      assertThat(player.position()).isEqualTo(new Point(10, 0, 0));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          world.on_enter("nowhere")(lambda p: 0)   | :2: there is no region named nowhere
          world.on_spawn("ghost")(lambda p: 0)     | :2: no mob or object has the template ghost
          world.on_command("go")(lambda p: 0)      | :2: TypeError: @world.on_command needs a function of (player, text)
          world.on_command("two words")            | :2: ValueError: on_command(): name must be one word
          world.on_timer(lambda p: 0)              | :2: ValueError: on_timer(): name must be some text
          world.property("hp", "secret")           | :2: ValueError: property(): visibility must be public, private or server
          world.entity()                           | :2: TypeError: entity(): expected 1 args; got 0
          world.entity(oid=1)                      | :2: TypeError: entity(): takes no keyword arguments
          world.entity("one")                      | :2: TypeError: entity(): 1st arg can't be coerced to long
          world.entity(1).despawn(2)               | :2: TypeError: despawn(): expected 0 args; got 1
          world.instance_template("a").item("b")   | :2: AttributeError
          world.search()                           | :2: RuntimeError: only a hook can do this
          world.instance_template("cave")          | : the instance template cave needs a marker named spawn
          print(f"{world}")                        | :2: SyntaxError
          """)
  void aScriptThatCannotWorkDoesNotLoad(String line, String error) {
    ScriptedWorld.write(folder, ScriptedWorld.SPAWN + line + "\n");
    assertThatThrownBy(() -> ScriptedWorld.load(folder))
        .isInstanceOf(ScriptException.class)
        .hasMessageContaining("world.py" + error);
  }

  /** Sets off every hook, unless one of them sends the visitor away. */
  private static void tour(ScriptedWorld world, SimClient visitor) {
    List<Runnable> steps =
        List.of(
            () -> {},
            () -> visitor.teleport(25, 0),
            () -> visitor.teleport(10, 0),
            () -> visitor.send(Extension.newBuilder().setType("go").build()),
            () -> visitor.command("/go"),
            visitor::logout);
    for (Runnable step : steps) {
      if (visitor.isPlaying()) {
        step.run();
      }
      world.sim.run(300);
    }
    world.sim.run(1200);
  }
}
