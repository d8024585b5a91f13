package multiverse.scripting.jython;

/** What {@code world.table} gives. Its verbs are in {@link TableVerbs}. */
public final class ScriptTable {
  private final String name;

  ScriptTable(String name) {
    this.name = name;
  }

  public String getName() {
    return name;
  }

  @Override
  public String toString() {
    return "<table " + name + ">";
  }
}
