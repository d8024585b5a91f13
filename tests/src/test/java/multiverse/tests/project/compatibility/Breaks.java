package multiverse.tests.project.compatibility;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The promises of a release that were given up on purpose, and what the changelog says of them. */
record Breaks(List<String> lines, String changelog) {
  private static final Pattern ENTRY_START = Pattern.compile("\n(?=[-#\n])");
  private static final Pattern UPGRADE_STEP = Pattern.compile("(?i)\\b(to upgrade|upgrade:)");

  static Breaks read(Path home) throws IOException {
    return new Breaks(
        Files.readAllLines(home.resolve("tests/src/test/resources/breaks.txt")).stream()
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .toList(),
        Files.readString(home.resolve("CHANGELOG.md")));
  }

  /** The lines for which no entry of the changelog has both the name and an upgrade step. */
  List<String> withoutUpgradeStep() {
    return lines.stream().filter(line -> !hasUpgradeStep(nameForUsers(line))).toList();
  }

  private boolean hasUpgradeStep(String name) {
    Pattern quoted = Pattern.compile("`([\\w.]+\\.)?" + Pattern.quote(name) + "[`(]");
    return ENTRY_START
        .splitAsStream(changelog)
        .map(entry -> entry.replaceAll("\\s+", " "))
        .anyMatch(entry -> quoted.matcher(entry).find() && UPGRADE_STEP.matcher(entry).find());
  }

  private static String nameForUsers(String line) {
    String[] words = line.split(" ", -1);
    String name = words[0].matches("flag|frame") ? words[2] : words[1];
    name = name.replaceFirst("\\.<init>$", "").replaceFirst(".*[.$]", "");
    return words[0].equals("jmx") ? name.replaceFirst("^(get|set|is)(?=[A-Z])", "") : name;
  }
}
