package multiverse.settings;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The environment variables that set keys. MULTIVERSE_DB_PASSWORD sets multiverse.db_password, and
 * MULTIVERSE_DB_PASSWORD_FILE names a file that holds the value. Immutable.
 */
public final class Environment {
  private static final String PREFIX = "MULTIVERSE_";

  private static final String FILE_SUFFIX = "_FILE";
  private static final int MAX_FILE_BYTES = 64 * 1024;

  private final SortedMap<String, Setting<?>> settingsByName = new TreeMap<>();
  private final SortedMap<String, String> variables = new TreeMap<>();

  /** An empty variable counts as not set, since that is what a shell makes of a missing value. */
  public Environment(Map<String, String> all, Collection<? extends Setting<?>> known) {
    known.forEach(
        setting ->
            settingsByName.put(setting.key().toUpperCase(Locale.ROOT).replace('.', '_'), setting));
    all.forEach(
        (name, value) -> {
          if (name.toUpperCase(Locale.ROOT).startsWith(PREFIX) && !value.isBlank()) {
            variables.put(name, value);
          }
        });
  }

  /**
   * The variables that set a key, and those of {@code earlier} whose keys they leave alone. Those
   * that name a file give its path, which is made absolute, and never its contents.
   */
  public SortedMap<String, String> over(Map<String, String> earlier) {
    SortedMap<String, String> merged = new TreeMap<>(earlier);
    merged
        .keySet()
        .removeIf(
            name ->
                variables.keySet().stream()
                    .anyMatch(own -> Objects.equals(settingOf(own), settingOf(name))));
    variables.forEach(
        (name, value) -> {
          if (settingOf(name) != null) {
            merged.put(
                name,
                settingsByName.containsKey(name)
                    ? value
                    : Path.of(value.strip()).toAbsolutePath().toString());
          }
        });
    return Collections.unmodifiableSortedMap(merged);
  }

  /** Throws SettingException for a file that cannot be read, or a key that is set both ways. */
  public Settings layOver(Settings settings) {
    Settings result = settings;
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      String name = variable.getKey();
      Setting<?> setting = settingOf(name);
      if (setting == null) {
        continue;
      }
      boolean namesFile = !settingsByName.containsKey(name);
      if (!namesFile && variables.containsKey(name + FILE_SUFFIX)) {
        throw new SettingException(
            "set either " + name + " or " + name + FILE_SUFFIX + ", not both");
      }
      // For a key that takes a path anyway, such as tls_key, the file itself is what is meant.
      result =
          namesFile && !setting.isPath()
              ? result.withSecret(setting.key(), read(name, variable.getValue().strip()), name)
              : result.with(setting.key(), variable.getValue(), name);
    }
    return result;
  }

  /** One for each variable that sets nothing. They never show a value. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    for (String name : variables.keySet()) {
      if (settingOf(name) == null) {
        String upper = name.toUpperCase(Locale.ROOT);
        List<String> names = new ArrayList<>(settingsByName.keySet());
        settingsByName.keySet().forEach(known -> names.add(known + FILE_SUFFIX));
        warnings.add(
            "unknown variable " + name + "; the nearest is " + Settings.nearest(upper, names));
      }
    }
    return warnings;
  }

  private @Nullable Setting<?> settingOf(String name) {
    return settingsByName.getOrDefault(
        name, settingsByName.get(name.replaceFirst(FILE_SUFFIX + "$", "")));
  }

  /**
   * Messages leave the path out, since it may be the secret itself, given in the wrong variable.
   */
  private static String read(String name, String path) {
    String fault;
    try (InputStream in = BOMInputStream.builder().setPath(Path.of(path)).get()) {
      byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
      String text =
          StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().strip();
      if (bytes.length <= MAX_FILE_BYTES && text.lines().count() == 1) {
        return text;
      }
      fault =
          text.isEmpty()
              ? "is empty"
              : "must hold one line, of at most " + MAX_FILE_BYTES + " bytes";
    } catch (NoSuchFileException | InvalidPathException e) {
      fault = "does not exist";
    } catch (AccessDeniedException e) {
      fault = "may not be read by this user";
    } catch (CharacterCodingException e) {
      fault = "is not UTF-8 text";
    } catch (IOException e) {
      fault = "cannot be read as a file";
    }
    throw new SettingException("the file that " + name + " names " + fault);
  }
}
