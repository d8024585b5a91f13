package multiverse.simpleclient;

import java.util.List;
import multiverse.simpleclient.cli.Setup;
import multiverse.simpleclient.runner.Interruption;

/** The main class of {@code bin/multisimple.sh}. */
public final class MultiSimple {
  private MultiSimple() {}

  public static void main(String[] arguments) {
    new BotCommand(BotCommand.Kind.MULTISIMPLE).runAndExit(arguments);
  }

  /** Runs as the command does, with one more part in the run, and returns the exit code. */
  public static int run(List<String> arguments, Interruption interruption, Setup.Part part) {
    return new BotCommand(BotCommand.Kind.MULTISIMPLE).run(arguments, interruption, part);
  }
}
