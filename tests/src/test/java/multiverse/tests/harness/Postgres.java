package multiverse.tests.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/** A test's own PostgreSQL, on a free port. As root it runs as the user postgres. */
public final class Postgres implements AutoCloseable {
  public static final String USER = "multiverse";
  public static final String PASSWORD = "a test's password";

  private final int port = Ports.free();
  private final List<String> prefix;
  private final String address;
  private final Path folder;

  public Postgres() throws IOException {
    this(List.of(), "127.0.0.1");
  }

  /** {@code prefix} runs the server somewhere else, such as in a network namespace. */
  public Postgres(List<String> prefix, String address) throws IOException {
    Needs.program("initdb");
    this.prefix = prefix;
    this.address = address;
    folder = Files.createTempDirectory("multiverse-postgres");
    Files.writeString(folder.resolve("password"), PASSWORD);
    if (Needs.IS_ROOT) {
      Run.of("chown", "-R", "postgres", folder.toString()).succeeds();
    }
    run(
            "initdb",
            "--no-sync",
            "--encoding=UTF8",
            "--locale=C",
            "--username=" + USER,
            "--pwfile=password",
            "data")
        .succeeds();
    Files.writeString(folder.resolve("data/pg_hba.conf"), "host all all all scram-sha-256\n");
    start();
  }

  public String url() {
    return "jdbc:postgresql://" + address + ":" + port + "/postgres";
  }

  public Map<String, String> settings() {
    return Map.of(
        "multiverse.db_url", url(), "multiverse.db_user", USER, "multiverse.db_password", PASSWORD);
  }

  public void start() {
    run(
            "pg_ctl",
            "start",
            "-D",
            "data",
            "-l",
            "log",
            "-o",
            "-F -k '' -h " + address + " -p " + port)
        .succeeds();
  }

  /** Stops it as a crash would. It can be started again. */
  public void crash() {
    run("pg_ctl", "stop", "-D", "data", "-m", "immediate").exitCode();
  }

  @Override
  public void close() throws IOException {
    crash();
    PathUtils.deleteDirectory(folder);
  }

  private Run run(String program, String... arguments) {
    List<String> command = new ArrayList<>(prefix);
    if (Needs.IS_ROOT) {
      command.addAll(List.of(Needs.program("runuser"), "-u", "postgres", "--"));
    }
    command.add(Needs.program(program));
    command.addAll(List.of(arguments));
    return new Run(new ProcessBuilder(command).directory(folder.toFile()));
  }
}
