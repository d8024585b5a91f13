package multiverse.game.instances;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import multiverse.game.economy.Catalogue;
import multiverse.game.hooks.Rules;
import multiverse.game.matches.Mode;

/**
 * All that one run of a world's script declared.
 *
 * @param templates the main world and the instance templates, by names in lower case
 * @param modes the kinds of match, by names in lower case
 */
public record LoadedWorld(
    Map<String, WorldTemplate> templates,
    Rules rules,
    Catalogue catalogue,
    Map<String, Mode> modes) {
  /** The name of instance 0, and of the template that copies it. */
  public static final String MAIN = "main";

  public LoadedWorld {
    templates = Collections.unmodifiableMap(new TreeMap<>(templates));
    modes = Collections.unmodifiableMap(new TreeMap<>(modes));
  }

  public WorldTemplate main() {
    return Objects.requireNonNull(templates.get(MAIN));
  }
}
