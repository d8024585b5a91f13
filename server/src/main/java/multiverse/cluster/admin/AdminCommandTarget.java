package multiverse.cluster.admin;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import multiverse.cluster.messages.AdminCommand;
import multiverse.cluster.messages.AdminReply;

/** A part of a process that has a share in some of an operator's commands. */
public interface AdminCommandTarget {
  /** The most players that an answer lists, which keeps it within a bus message. */
  int MAX_PLAYERS = 1000;

  /** How long a target may wait for something else, and still be heard when it gives up. */
  long PATIENCE_MS = AdminCommandSender.TIMEOUT_MS / 2;

  /** Any thread may call it. A command that is not this part's business gets an empty answer. */
  CompletableFuture<AdminReply> execute(AdminCommand command);

  /** Has them all execute it side by side, and merges their answers. */
  static CompletableFuture<AdminReply> executeAll(
      List<? extends AdminCommandTarget> targets, AdminCommand command) {
    return targets.stream()
        .map(target -> target.execute(command))
        .reduce(
            CompletableFuture.completedFuture(AdminReply.getDefaultInstance()),
            (first, second) -> first.thenCombine(second, AdminCommandTarget::merge));
  }

  private static AdminReply merge(AdminReply first, AdminReply second) {
    AdminReply.Builder both = first.toBuilder().mergeFrom(second);
    List<AdminReply.Player> kept = both.getPlayersList().stream().limit(MAX_PLAYERS).toList();
    return both.clearPlayers().addAllPlayers(kept).build();
  }
}
