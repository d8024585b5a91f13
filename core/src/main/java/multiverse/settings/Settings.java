package multiverse.settings;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Values by key, each with where it came from. Later layers win. Immutable. */
public final class Settings {
  public static final Settings DEFAULTS = new Settings(Map.of());

  /** A secret's text is in no message. */
  private record Value(String text, String source, boolean secret) {}

  private final Map<String, Value> values;

  private Settings(Map<String, Value> values) {
    this.values = values;
  }

  /** Lays a UTF-8 properties file over these settings. */
  public Settings withFile(Path file) {
    Properties properties = new Properties();
    try (Reader reader =
        new InputStreamReader(
            BOMInputStream.builder().setPath(file).get(), StandardCharsets.UTF_8.newDecoder())) {
      properties.load(reader);
    } catch (NoSuchFileException e) {
      throw new SettingException(file + ": no such file");
    } catch (CharacterCodingException e) {
      throw new SettingException(file + " is not UTF-8 text: save it as UTF-8");
    } catch (IOException | IllegalArgumentException e) {
      throw new SettingException("cannot read " + file + ": " + e.getMessage());
    }
    Settings result = this;
    for (String key : new TreeSet<>(properties.stringPropertyNames())) {
      result = result.with(key, properties.getProperty(key), file.toString());
    }
    return result;
  }

  /** Sets one key. Messages name {@code source}, such as a file or a flag. */
  public Settings with(String key, String text, String source) {
    return with(key, new Value(text.strip(), source, false));
  }

  /** As {@link #with}, for a value that no message may show. */
  Settings withSecret(String key, String text, String source) {
    return with(key, new Value(text.strip(), source, true));
  }

  private Settings with(String key, Value value) {
    Map<String, Value> layered = new LinkedHashMap<>(values);
    layered.put(key.strip().toLowerCase(Locale.ROOT), value);
    return new Settings(layered);
  }

  public boolean isSet(Setting<?> setting) {
    Value value = values.get(setting.key());
    return value != null && !value.text.isEmpty();
  }

  /** An empty value means the default. Parses on each call, so read a setting once and keep it. */
  public <T> T get(Setting<T> setting) {
    Value value = values.get(setting.key());
    if (value == null || value.text.isEmpty()) {
      return setting.parser().apply(setting.defaultText());
    }
    try {
      return setting.parser().apply(value.text);
    } catch (IllegalArgumentException e) {
      if (value.secret || setting.isSecret()) {
        throw new SettingException(
            "%s: %s must be %s".formatted(value.source, setting.key(), setting.allowed()));
      }
      boolean isUrl = setting.key().endsWith("_url") || value.text.contains("://");
      String shown = isUrl ? Urls.withoutSecrets(value.text) : value.text;
      throw new SettingException(
          "%s: %s is \"%s\", but must be %s"
              .formatted(value.source, setting.key(), shown, setting.allowed()));
    }
  }

  /** Throws for the first bad value, and returns a warning for each key that nothing reads. */
  public List<String> check(Collection<? extends Setting<?>> known, Predicate<String> ignoredKey) {
    known.forEach(this::get);
    List<String> keys = known.stream().map(Setting::key).toList();
    List<String> warnings = new ArrayList<>();
    values.forEach(
        (key, value) -> {
          if (!keys.contains(key) && !ignoredKey.test(key)) {
            warnings.add(
                "%s: unknown key %s; the nearest is %s"
                    .formatted(value.source, key, nearest(key, keys)));
          }
        });
    return warnings;
  }

  static String nearest(String misspelt, Collection<String> names) {
    return Collections.min(
        names,
        Comparator.comparing(
            name -> LevenshteinDistance.getDefaultInstance().apply(misspelt, name)));
  }
}
