package multiverse.app.process;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** A process's name, such as {@code proxy_2}, which starts with what it runs. */
public record ProcessName(String text) implements Comparable<ProcessName> {
  /** In the order of stopping. */
  public enum Kind {
    /** Every role. */
    WORLD,
    /** The master service alone, which is no part of any world. */
    MASTER,
    LOGIN,
    PROXY,
    SOCIAL,
    MOB,
    WMGR;

    public ProcessName unnumbered() {
      return new ProcessName(name().toLowerCase(Locale.ROOT));
    }

    public ProcessName numbered(int number) {
      return this == LOGIN && number == 1
          ? unnumbered()
          : new ProcessName(unnumbered() + "_" + number);
    }
  }

  static final List<Kind> ROLES = List.of(Kind.LOGIN, Kind.PROXY, Kind.MOB, Kind.WMGR, Kind.SOCIAL);

  private static final Pattern VALID =
      Pattern.compile("world|master|(login|proxy|social|mob|wmgr)(_\\w{1,40})?");

  public ProcessName {
    if (!isValid(text)) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a process's name, such as login, proxy_2, wmgr_east or mob_1");
    }
  }

  public static boolean isValid(String text) {
    return VALID.matcher(text).matches();
  }

  public Kind kind() {
    return Kind.valueOf(text.replaceFirst("_.*", "").toUpperCase(Locale.ROOT));
  }

  /** 1 for a name that ends in no number. */
  public int number() {
    return text.matches("[a-z]+_[1-9][0-9]{0,3}")
        ? Integer.parseInt(text.replaceFirst(".*_", ""))
        : 1;
  }

  public boolean isInCluster() {
    return kind() != Kind.WORLD && kind() != Kind.MASTER;
  }

  public boolean runs(Kind role) {
    return kind() == role || kind() == Kind.WORLD;
  }

  boolean servesPage() {
    return runs(Kind.LOGIN) && number() == 1;
  }

  /** The name on the bus of a role that this process runs. */
  public String roleName(Kind role) {
    return kind() == Kind.WORLD ? role.numbered(1).text : text;
  }

  @Override
  public int compareTo(ProcessName other) {
    return Comparator.comparing(ProcessName::kind)
        .thenComparing(ProcessName::number)
        .thenComparing(ProcessName::text)
        .compare(this, other);
  }

  @Override
  public String toString() {
    return text;
  }
}
