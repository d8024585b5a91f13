package multiverse.tests.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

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
    this(prefix, address, null);
  }

  private Postgres(List<String> prefix, String address, Postgres primary) throws IOException {
    Needs.program("initdb");
    this.prefix = prefix;
    this.address = address;
    folder = Files.createTempDirectory("multiverse-postgres");
    Files.writeString(folder.resolve("password"), PASSWORD);
    if (Needs.IS_ROOT) {
      Run.of("chown", "-R", "postgres", folder.toString()).succeeds();
    }
    if (primary == null) {
      initialise();
    } else {
      String source =
          "host=%s port=%d user=%s password='%s'"
              .formatted(primary.address, primary.port, USER, PASSWORD.replace("'", "\\'"));
      run("pg_basebackup", "-d", source, "-D", "data", "-R", "--no-sync", "--checkpoint=fast")
          .succeeds();
    }
    start();
  }

  private void initialise() throws IOException {
    run(
            "initdb",
            "--no-sync",
            "--encoding=UTF8",
            "--locale=C",
            "--username=" + USER,
            "--pwfile=password",
            "data")
        .succeeds();
    Files.writeString(
        folder.resolve("data/pg_hba.conf"), "host all,replication all all scram-sha-256\n");
  }

  /** A second server, which follows this one and takes no writes. */
  public Postgres newStandby() throws IOException {
    return new Postgres(prefix, address, this);
  }

  public void promote() {
    run("pg_ctl", "promote", "-D", "data").succeeds();
  }

  public void execute(String... statements) {
    try (Handle db = Jdbi.open(url(), USER, PASSWORD)) {
      List.of(statements).forEach(db::execute);
    }
  }

  public int port() {
    return port;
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
