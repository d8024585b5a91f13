package multiverse.simpleclient.measure;

import java.util.List;

/**
 * A bot as it was when something went wrong.
 *
 * @param name its character's, or empty if it has never been in the world
 * @param oid 0 if it has never been in the world
 */
public record BotRecord(int id, String name, long oid, List<String> lastEvents) {
  public String describe() {
    return "bot " + id + (oid == 0 ? "" : " (" + name + ", OID " + oid + ")");
  }
}
