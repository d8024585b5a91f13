package multiverse.roles.proxy.view;

import com.google.common.collect.ObjectArrays;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Arrays;

/** A scene's entities that have a perception radius of their own, by instance. They are few. */
final class Landmarks {
  private static final ReplicatedEntity[] NONE = {};

  private final Long2ObjectMap<ReplicatedEntity[]> byInstance = new Long2ObjectOpenHashMap<>();

  ReplicatedEntity[] in(long instance) {
    return byInstance.getOrDefault(instance, NONE);
  }

  void add(ReplicatedEntity landmark) {
    byInstance.put(landmark.instance, ObjectArrays.concat(in(landmark.instance), landmark));
  }

  void remove(ReplicatedEntity landmark) {
    byInstance.replaceAll(
        (instance, all) ->
            Arrays.stream(all).filter(other -> other != landmark).toArray(ReplicatedEntity[]::new));
    byInstance.values().removeIf(all -> all.length == 0);
  }
}
