package multiverse.places;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import multiverse.ledger.Catalogue;
import multiverse.matches.Mode;
import multiverse.rules.Rules;

/**
 * All that one run of a world's script declared.
 *
 * @param places the main world and the instance templates, by names in lower case
 * @param modes the kinds of match, by names in lower case
 */
public record World(
    Map<String, Place> places, Rules rules, Catalogue catalogue, Map<String, Mode> modes) {
  /** The name of instance 0, and of the template that copies it. */
  public static final String MAIN = "main";

  public World {
    places = Collections.unmodifiableMap(new TreeMap<>(places));
    modes = Collections.unmodifiableMap(new TreeMap<>(modes));
  }

  public Place main() {
    return Objects.requireNonNull(places.get(MAIN));
  }
}
