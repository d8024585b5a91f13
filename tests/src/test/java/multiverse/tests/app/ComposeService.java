package multiverse.tests.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.ScratchWorld;
import org.yaml.snakeyaml.Yaml;

/**
 * A service of compose.yaml, run as a plain process with its command and variables, and with those
 * of the Dockerfile. Only paths and addresses are replaced. It gets just the secrets that it lists.
 */
final class ComposeService {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\$|\\$\\{(\\w+):([-?])([^}]*)}");

  final String name;
  final Map<String, String> environment = new LinkedHashMap<>();

  private final Map<String, Object> definition;
  private final String dockerfile = Files.readString(ScratchWorld.HOME.resolve("Dockerfile"));
  private final Map<String, String> replacements = new LinkedHashMap<>();

  /** {@code project} holds the user's own files, and {@code variables} stands for .env. */
  ComposeService(String name, Path project, Map<String, String> variables) throws IOException {
    this.name = name;
    Map<String, Map<String, Map<String, Object>>> file = parse(variables);
    definition = file.get("services").get(name);
    Path container = Files.createDirectories(project.resolve("containers").resolve(name));
    for (String secret : list("secrets")) {
      Files.copy(
          project.resolve((String) file.get("secrets").get(secret).get("file")),
          container.resolve(secret));
    }
    for (String volume : list("volumes")) {
      String[] parts = volume.split(":", -1);
      if (parts[0].startsWith("./")) {
        Path source =
            (parts[0].startsWith("./config") ? ScratchWorld.HOME : project).resolve(parts[0]);
        assertThat(source).exists();
        replacements.put(parts[1], source.toString());
      }
    }
    replacements.put("/run/secrets", container.toString());
    replacements.put("/var/lib/multiverse", container.resolve("var").toString());
    replacements.put("/opt/multiverse", ScratchWorld.HOME.toString());
    if (definition.containsKey("build")) {
      Pattern.compile("(?m)^ENV (\\w+)=(.*)$")
          .matcher(dockerfile)
          .results()
          .forEach(line -> environment.put(line.group(1), line.group(2)));
    }
    if (definition.get("environment") instanceof Map<?, ?> given) {
      given.forEach((variable, value) -> environment.put((String) variable, (String) value));
    }
  }

  /** The names of the services that are built from the Dockerfile. */
  static List<String> roles(Map<String, String> variables) throws IOException {
    return parse(variables).get("services").entrySet().stream()
        .filter(service -> service.getValue().containsKey("build"))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Such as {@code ports}. */
  List<String> list(String key) {
    return ((List<?>) definition.getOrDefault(key, List.of()))
        .stream().map(String.class::cast).toList();
  }

  ComposeService replacing(String text, String replacement) {
    replacements.put(text, replacement);
    return this;
  }

  /** A variable as the process gets it. */
  String resolved(String variable) {
    return replace(environment.get(variable));
  }

  Run start() {
    List<String> command =
        new ArrayList<>(definition.containsKey("build") ? instruction("ENTRYPOINT") : List.of());
    command.addAll(list("command"));
    return run(command);
  }

  Run checkHealth() {
    return run(instruction("HEALTHCHECK .* CMD"));
  }

  private Run run(List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command.stream().map(this::replace).toList());
    builder.environment().keySet().removeIf(variable -> variable.matches("MV_.*|MULTIVERSE_.*"));
    environment
        .keySet()
        .forEach(variable -> builder.environment().put(variable, resolved(variable)));
    builder.environment().put("JAVA_FLAGS", Needs.FULL ? "" : "-XX:TieredStopAtLevel=1");
    return new Run(builder);
  }

  private List<String> instruction(String start) {
    Matcher line = Pattern.compile("(?m)^" + start + " (\\[.*])$").matcher(dockerfile);
    assertThat(line.find()).as(start).isTrue();
    return new Yaml().load(line.group(1));
  }

  private String replace(String text) {
    String result = text;
    for (Map.Entry<String, String> replacement : replacements.entrySet()) {
      result = result.replace(replacement.getKey(), replacement.getValue());
    }
    return result;
  }

  private static Map<String, Map<String, Map<String, Object>>> parse(Map<String, String> variables)
      throws IOException {
    return new Yaml()
        .load(
            VARIABLE
                .matcher(Files.readString(ScratchWorld.HOME.resolve("compose.yaml")))
                .replaceAll(
                    found -> {
                      if (found.group(1) == null) {
                        return "\\$";
                      }
                      assertThat(
                              variables.containsKey(found.group(1)) || found.group(2).equals("-"))
                          .as(found.group(3))
                          .isTrue();
                      return variables.getOrDefault(found.group(1), found.group(3));
                    }));
  }
}
