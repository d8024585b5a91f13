package multiverse.app.cli;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import multiverse.app.process.RunFiles;
import multiverse.app.process.RunFiles.Phase;
import multiverse.cluster.membership.MemberView;
import multiverse.cluster.messages.Member;
import multiverse.platform.bus.BusSettings;
import multiverse.platform.bus.NatsBus;
import multiverse.settings.Settings;

/** Lists a world's processes: this host's from their files, and other hosts' from the bus. */
final class Status {
  private static final long SILENCE_MS = 5000;

  private boolean allUp = true;

  private Status() {}

  /** Returns false if anything is down. */
  static boolean print(LocalWorld world) throws IOException, InterruptedException {
    List<RunFiles> local = RunFiles.list();
    Settings settings = world.settings();
    boolean cluster =
        settings.isSet(BusSettings.URL)
            && local.stream().allMatch(files -> files.name().isInCluster());
    if (local.isEmpty() && !cluster) {
      System.out.println("The world is not running");
      return false;
    }
    Status status = new Status();
    Map<String, Member> members = cluster ? status.printBus(settings) : Map.of();
    for (RunFiles files : local) {
      status.printLocal(files, members.isEmpty() || members.containsKey(files.name().text()));
    }
    members.forEach(
        (name, member) -> {
          if (local.stream().noneMatch(files -> files.name().text().equals(name))) {
            status.printRow(name, "elsewhere", true, MemberView.describe(member));
          }
        });
    if (cluster) {
      status.printMissingRoles(local, members);
    }
    printPageAddress();
    return status.allUp;
  }

  static void printPageAddress() throws IOException {
    for (RunFiles files : RunFiles.list()) {
      files.pageAddress().ifPresent(address -> System.out.println("Watch and play at " + address));
    }
  }

  /** The cluster's live members, by name. */
  static Map<String, Member> callRoll(Settings settings) throws IOException, InterruptedException {
    try (NatsBus bus = NatsBus.open("launcher", settings)) {
      MemberView memberView =
          MemberView.listeningTo(bus.connect(ForkJoinPool.commonPool()::execute));
      Thread.sleep(MemberView.LISTENING_TIME.toMillis());
      return memberView.members();
    }
  }

  private Map<String, Member> printBus(Settings settings) throws IOException, InterruptedException {
    PrivateNats nats = new PrivateNats();
    String where = nats.isExpected() ? pidOf(nats.process()) : "elsewhere";
    try {
      Map<String, Member> members = callRoll(settings);
      printRow(PrivateNats.NAME, where, true, members.size() + " members");
      return members;
    } catch (IOException e) {
      printRow(PrivateNats.NAME, where, false, String.valueOf(e.getMessage()));
      return Map.of();
    }
  }

  private void printLocal(RunFiles files, boolean heard) throws IOException {
    Optional<ProcessHandle> process = files.process();
    RunFiles.State state = files.state();
    String trouble = null;
    if (process.isEmpty()) {
      trouble =
          switch (state.phase()) {
            case STOPPED -> "stopped";
            case FAILED -> state.detail();
            default -> "died";
          };
    } else if (state.phase() != Phase.RUNNING) {
      trouble = state.phase().name().toLowerCase(Locale.ROOT);
    } else if (!heard || state.ageMs() > SILENCE_MS) {
      trouble = "not answering";
    } else if (state.isUnhealthy()) {
      trouble = state.detail();
    }
    printRow(
        files.name().text(),
        pidOf(process),
        trouble == null,
        trouble == null ? state.detail() : trouble);
  }

  /** A process on another host leaves no trace when it dies, but a role that nobody plays shows. */
  private void printMissingRoles(List<RunFiles> local, Map<String, Member> members) {
    for (String role : List.of("login", "proxy", "wmgr", "mob", "social")) {
      if (Stream.concat(local.stream().map(files -> files.name().text()), members.keySet().stream())
          .noneMatch(name -> name.startsWith(role))) {
        printRow(role, "-", false, "none was heard");
      }
    }
  }

  private void printRow(String name, String where, boolean up, String detail) {
    allUp &= up;
    System.out.printf("%-9s %-11s %-8s %s%n", name, where, up ? "running" : "DOWN", detail);
  }

  private static String pidOf(Optional<ProcessHandle> process) {
    return process.map(handle -> "pid " + handle.pid()).orElse("-");
  }
}
