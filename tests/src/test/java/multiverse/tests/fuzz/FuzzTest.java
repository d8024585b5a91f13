package multiverse.tests.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs Jazzer, with one seed for a fixed number of inputs, or as scripts/fuzz.sh says. */
class FuzzTest {
  private static final Integer SECONDS = Integer.getInteger("seconds");
  private static final String DECODERS =
      System.getProperty(
          "decoders", "native perception classic-login classic-play console world-file");

  /** Protobuf's generated classes would take most of a short run to instrument. */
  private static final String NOT_WATCHED =
      "multiverse.tests.**:multiverse.simulation.**"
          + (SECONDS == null ? ":multiverse.protocol.**:multiverse.cluster.messages.**" : "");

  @Test
  void noInputDoesMoreThanGetItselfRefused(@TempDir Path corpus) throws IOException {
    List<String> names = List.of(DECODERS.split("[ ,]"));
    assertThat(FuzzTarget.DECODERS.keySet()).containsAll(names);
    for (String name : names) {
      byte[] choice = {(byte) names.indexOf(name)};
      List<byte[]> seeds = FuzzTarget.DECODERS.get(name).seeds();
      for (int i = 0; i < seeds.size(); i++) {
        Files.write(corpus.resolve(name + i), Bytes.concat(choice, seeds.get(i)));
      }
    }
    Path findings = Files.createDirectories(Path.of("target", "fuzz").toAbsolutePath());
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=" + (SECONDS == null ? 1 : 4),
                "-XX:-OmitStackTraceInFastThrow",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + FuzzTarget.class.getName(),
                "--target_args=" + String.join(" ", names),
                "--instrumentation_includes=multiverse.**",
                "--custom_hook_includes=multiverse.**",
                "--instrumentation_excludes=" + NOT_WATCHED,
                "--custom_hook_excludes=" + NOT_WATCHED,
                "--reproducer_path=" + findings,
                "-artifact_prefix=" + findings + "/",
                "-max_len=20000",
                "-timeout=60",
                // libFuzzer reads a peak that is inherited from this JVM. -Xmx is the limit.
                "-rss_limit_mb=0",
                corpus.toString()));
    command.addAll(
        SECONDS == null
            ? List.of("-seed=1", "-runs=" + Needs.size(4000, 20_000))
            : List.of("-max_total_time=" + SECONDS));
    try (Run jazzer = new Run(new ProcessBuilder(command))) {
      int exitCode = jazzer.exitCode();
      List<String> lines =
          jazzer
              .output()
              .lines()
              .filter(line -> !line.matches("INFO: .*|#.*(L: |pulse).*"))
              .toList();
      assertThat(exitCode).as(String.join("\n", lines)).isZero();
      List<String> result = lines.stream().filter(line -> line.matches("#\\d+\\sDONE.*")).toList();
      assertThat(result).singleElement().asString().containsPattern("cov: \\d\\d");
      System.out.println(DECODERS + ": " + result.get(0));
    }
  }
}
