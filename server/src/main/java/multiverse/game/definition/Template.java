package multiverse.game.definition;

import java.util.HashMap;
import java.util.Map;
import multiverse.protocol.Appearance;
import multiverse.protocol.Datum;
import multiverse.protocol.EntityKind;
import org.jspecify.annotations.Nullable;

/**
 * A sort of mob, or a static object.
 *
 * @param appearance without an OID
 * @param sleeps true if it does nothing while nobody is near
 */
public record Template(
    Appearance appearance,
    Behaviour behaviour,
    Map<String, Datum> properties,
    boolean sleeps,
    @Nullable ObjectFootprint footprint) {
  public Template {
    properties = Map.copyOf(properties);
    if (appearance.getKind() == EntityKind.STRUCTURE && !behaviour.equals(Behaviour.STAND)) {
      throw new IllegalArgumentException(
          appearance.getTemplate() + " is an object, which can have no behaviour");
    }
  }

  /** The same with another name, unless that is empty, and with more properties. */
  public Template with(String name, Map<String, Datum> more) {
    Map<String, Datum> all = new HashMap<>(properties);
    all.putAll(more);
    return new Template(
        name.isEmpty() ? appearance : appearance.toBuilder().setName(name).build(),
        behaviour,
        all,
        sleeps,
        footprint);
  }

  public Template with(Behaviour other) {
    return new Template(appearance, other, properties, sleeps, footprint);
  }
}
