package multiverse.tests.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;

/** A test's own nats-server, on a free port. */
public final class NatsServer implements AutoCloseable {
  private final int port = Ports.free();
  private final List<String> command = new ArrayList<>();
  private final String address;
  private Run run;

  public NatsServer(String... flags) {
    this(List.of(), "127.0.0.1", flags);
  }

  /** {@code prefix} runs the server somewhere else, such as in a network namespace. */
  public NatsServer(List<String> prefix, String address, String... flags) {
    this.address = address;
    command.addAll(prefix);
    command.addAll(
        List.of(Needs.program("nats-server"), "--addr", address, "--port", String.valueOf(port)));
    command.addAll(List.of(flags));
    start();
  }

  public static NatsServer withTls(Certificates.Pem pem, String... more) {
    List<String> flags = new ArrayList<>(List.of(more));
    flags.addAll(List.of("--tls", "--tlscert", "" + pem.certificate(), "--tlskey", "" + pem.key()));
    return new NatsServer(flags.toArray(String[]::new));
  }

  public int port() {
    return port;
  }

  /** Runs with another password until it has refused a client twice, and then as before. */
  public void refuseThePasswordForAWhile() {
    close();
    List<String> mistaken = new ArrayList<>(command);
    mistaken.set(mistaken.indexOf("--pass") + 1, "mistyped");
    try (Run refusing = new Run(new ProcessBuilder(mistaken))) {
      Run.eventually(
          () -> assertThat(refusing.output()).containsPattern("(?s)(authentication error.*){2}"));
    }
    start();
  }

  public String url() {
    return "nats://" + address + ":" + port;
  }

  public long pid() {
    return run.pid();
  }

  public void start() {
    run = new Run(new ProcessBuilder(command)).awaitOutput("Server is ready");
  }

  /** Kills it. It can be started again. */
  @Override
  public void close() {
    run.close();
  }
}
