package multiverse.app.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import multiverse.app.process.PrivateFiles;
import multiverse.app.process.ProcessSettings;
import multiverse.app.process.RunFiles;
import multiverse.ops.console.ConsoleSettings;
import multiverse.platform.role.RoleSettings;
import multiverse.settings.Folders;
import multiverse.settings.Settings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/**
 * The flags and variables that choose a world and its settings. A process's are recorded, for later
 * commands.
 */
final class WorldOptions {
  @Option(
      names = "-w",
      paramLabel = "WORLD",
      description = "A folder in config, or the path of one.")
  private @Nullable String world;

  @Option(
      names = "-p",
      paramLabel = "FILE",
      description = "The first replaces multiverse.properties, and later ones are laid over it.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "-P",
      paramLabel = "key=value",
      description = "Sets one key. The prefix multiverse. may be left out.")
  private Map<String, String> overrides = new LinkedHashMap<>();

  @Option(names = "-M", description = "Open remote JMX: one port for each process, from 5400.")
  private boolean jmx;

  @Option(names = "--recorded-variable", hidden = true)
  private Map<String, String> recordedVariables = new LinkedHashMap<>();

  /** These choices, laid over those that a process was launched with. */
  WorldOptions over(RunFiles process) {
    WorldOptions merged = new WorldOptions();
    if (Files.exists(process.arguments())) {
      new CommandLine(merged).parseArgs("@" + process.arguments());
    }
    merged.world = world == null ? merged.world : world;
    merged.jmx |= jmx;
    merged.files = files.isEmpty() ? merged.files : files;
    overrides.forEach((key, value) -> merged.overrides.put(fullKey(key), value));
    return merged;
  }

  /** As if {@code -w} named that world, unless it is null. */
  WorldOptions withWorld(@Nullable String named) {
    world = named == null ? world : named;
    return this;
  }

  /** Writes a picocli argument file, which keeps passwords off the process's command line. */
  void record(RunFiles process) throws IOException {
    List<String> arguments = new ArrayList<>();
    if (world != null) {
      arguments.add("-w=" + (world.contains("/") ? Path.of(world).toAbsolutePath() : world));
    }
    if (jmx) {
      arguments.add("-M");
    }
    files.forEach(file -> arguments.add("-p=" + file.toAbsolutePath()));
    overrides.forEach((key, value) -> arguments.add("-P=" + fullKey(key) + "=" + value));
    // Otherwise a restart from another shell would open another database.
    variables()
        .forEach((name, value) -> arguments.add("--recorded-variable=" + name + "=" + value));
    PrivateFiles.write(
        process.arguments(),
        arguments.stream().map(WorldOptions::quoted).collect(Collectors.joining()));
  }

  Settings settings() {
    Settings settings = Settings.DEFAULTS;
    for (Path file :
        files.isEmpty() ? List.of(Folders.commonFile("multiverse.properties")) : files) {
      settings = settings.withFile(file);
    }
    settings = ProcessSettings.environment(variables()).layOver(settings);
    if (world != null) {
      Path folder = Path.of(world).toAbsolutePath().normalize();
      settings =
          settings
              .with(RoleSettings.WORLD_NAME.key(), String.valueOf(folder.getFileName()), "-w")
              .with(
                  ProcessSettings.WORLD_FOLDER.key(),
                  world.contains("/") ? folder.toString() : "",
                  "-w");
    }
    if (jmx) {
      settings = settings.with(ConsoleSettings.JMX.key(), "true", "-M");
    }
    for (Map.Entry<String, String> override : overrides.entrySet()) {
      settings = settings.with(fullKey(override.getKey()), override.getValue(), "-P");
    }
    return settings;
  }

  private Map<String, String> variables() {
    return ProcessSettings.environment(System.getenv()).over(recordedVariables);
  }

  private static String fullKey(String key) {
    return key.contains(".") ? key : "multiverse." + key.strip();
  }

  private static String quoted(String argument) {
    String escaped = argument.replace("\\", "\\\\").replace("\"", "\\\"");
    return '"' + escaped.replace("\n", "\\n").replace("\r", "\\r") + "\"\n";
  }
}
