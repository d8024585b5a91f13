package multiverse.app.process;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import multiverse.app.process.ProcessName.Kind;
import multiverse.app.process.RunFiles.Phase;
import multiverse.cluster.membership.MemberView;
import multiverse.cluster.messages.Member;
import multiverse.platform.bus.Broker;
import multiverse.store.SqlStore;

/** Says how a process is doing, for the status command and for {@code /health}. Thread-safe. */
record ProcessHealth(ProcessName name, Broker broker, SqlStore store, MemberView memberView) {
  /** Why the process cannot do its job in this phase. Empty if it can. */
  Optional<String> trouble(Phase phase) {
    return phase == Phase.RUNNING
        ? troubles().stream().findFirst()
        : Optional.of(phase.name().toLowerCase(Locale.ROOT));
  }

  /** The process's players or territory, its ports and its troubles, for a person to read. */
  String describe(int loginPort, List<String> otherPorts) {
    Map<String, Member> members = memberView.members();
    List<String> parts = new ArrayList<>();
    for (Kind kind : ProcessName.ROLES) {
      Member member = name.runs(kind) ? members.get(name.roleName(kind)) : null;
      if (member != null) {
        parts.add(
            MemberView.describe(member) + (kind == Kind.LOGIN ? " on port " + loginPort : ""));
      }
    }
    parts.addAll(otherPorts);
    parts.addAll(troubles());
    return (store.isAvailable() ? "" : RunFiles.UNHEALTHY) + String.join(", ", parts);
  }

  private List<String> troubles() {
    List<String> troubles = new ArrayList<>();
    if (!broker.isConnected()) {
      troubles.add("cannot reach the bus");
    } else {
      Set<String> heard = memberView.members().keySet();
      ProcessName.ROLES.stream()
          .filter(name::runs)
          .map(name::roleName)
          .filter(role -> !heard.contains(role))
          .forEach(role -> troubles.add("the heartbeat of " + role + " is missing"));
    }
    store.trouble().ifPresent(troubles::add);
    return troubles;
  }
}
