package multiverse.messages;

import com.google.common.collect.Sets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import multiverse.protocol.Datum;

/** Makes dossiers, and reads their properties. */
public final class Dossiers {
  /** What a despawned mob leaves behind, in case its mob role dies before storing the death. */
  public static final Dossier OF_DESPAWNED_MOB =
      Dossier.newBuilder().setDespawned(true).setEnded(true).build();

  private Dossiers() {}

  /** A new entity's first properties. Its world manager looks up who may see them. */
  public static Dossier of(Map<String, Datum> values) {
    Dossier.Builder dossier = Dossier.newBuilder();
    values.forEach(
        (name, value) ->
            dossier.putProperties(name, Dossier.Property.newBuilder().setValue(value).build()));
    return dossier.build();
  }

  /** Null if it is not set. */
  public static Datum value(Dossier dossier, String name) {
    return dossier.getPropertiesOrDefault(name, Dossier.Property.getDefaultInstance()).getValue();
  }

  public static Map<String, Datum> values(Dossier dossier, Predicate<Dossier.Property> wanted) {
    Map<String, Datum> values = new LinkedHashMap<>();
    dossier
        .getPropertiesMap()
        .forEach(
            (name, property) -> {
              if (wanted.test(property)) {
                values.put(name, property.getValue());
              }
            });
    return values;
  }

  public static Map<String, Datum> publicValues(Dossier dossier) {
    return values(dossier, property -> property.getVisibility() == Visibility.PUBLIC);
  }

  public static Map<String, Datum> persistentValues(Dossier dossier) {
    return values(dossier, Dossier.Property::getPersistent);
  }

  /** What differs, with a null for each property that was removed. */
  public static Map<String, Datum> changes(Map<String, Datum> before, Map<String, Datum> after) {
    Map<String, Datum> changes = new LinkedHashMap<>(after);
    changes.entrySet().removeAll(before.entrySet());
    Sets.difference(before.keySet(), after.keySet())
        .forEach(name -> changes.put(name, Datum.getDefaultInstance()));
    return changes;
  }
}
