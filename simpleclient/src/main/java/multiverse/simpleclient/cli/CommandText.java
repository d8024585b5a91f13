package multiverse.simpleclient.cli;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A command line as a shell would take it, without its secrets, for files that are passed round.
 */
public final class CommandText {
  private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");
  private static final Pattern URL_CREDENTIALS =
      Pattern.compile("(?s)(?<=://).*@|(?<![^=])[^=/:]*:(?!//).*@");
  private static final Pattern SECRET_VALUE =
      Pattern.compile("(?is)((?:pass|secret|token|key|credential)[^=]*=).*");

  private CommandText() {}

  public static String of(String program, List<String> arguments) {
    return Stream.concat(Stream.of(program), arguments.stream())
        .map(word -> URL_CREDENTIALS.matcher(word).replaceAll("...@"))
        .map(word -> SECRET_VALUE.matcher(word).replaceFirst("$1..."))
        .map(word -> PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'")
        .collect(Collectors.joining(" "));
  }
}
