package multiverse.roles.proxy.view;

import java.util.Set;

/**
 * A property change or an event of one entity, as a frame.
 *
 * @param log where it is listed
 * @param names the properties that it changes, of which an event has none
 * @param publishedMs when an event was published
 */
@SuppressWarnings("ArrayRecordComponent") // Updates are never compared.
record Update(long version, UpdateLog log, byte[] frame, Set<String> names, long publishedMs) {
  boolean isEvent() {
    return names.isEmpty();
  }
}
