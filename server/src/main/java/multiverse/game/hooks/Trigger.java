package multiverse.game.hooks;

/**
 * An occasion on which hooks run.
 *
 * @param name of the region, timer, command, message or call; otherwise empty
 * @param template of the entities that it is for, where that matters; empty for players
 */
public record Trigger(Kind kind, String name, String template) {
  /** The sorts of hook. */
  public enum Kind {
    /** A player logs in, or a mob or object spawns. */
    START,
    /** A player logs out, or a mob or object despawns. */
    END,
    /** A character is about to be created. */
    CREATE,
    ENTER,
    LEAVE,
    TIMER,
    COMMAND,
    MESSAGE,
    /** A player says a line, on any channel. */
    CHAT,
    CALL;

    /** Such an occasion has one hook, whose answer goes to whoever asked. */
    public boolean isAnswered() {
      return this == COMMAND || this == MESSAGE || this == CHAT || this == CALL;
    }
  }

  public static final Trigger CREATE = new Trigger(Kind.CREATE, "");
  public static final Trigger CHAT = new Trigger(Kind.CHAT, "");

  public Trigger(Kind kind, String name) {
    this(kind, name, "");
  }
}
