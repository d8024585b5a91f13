package multiverse.world;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The unfinished runs of one entity's hooks. They outlast a resume on the same world manager. */
final class OpenRuns {
  final Set<HookRun> all = new LinkedHashSet<>(0);

  /** Runs that can take a step, in the order in which they will. */
  final ArrayDeque<HookRun> due = new ArrayDeque<>(0);

  /** The outcomes of its ledger changes, by id. */
  final Map<Long, CompletableFuture<Boolean>> ledgerOutcomes = new LinkedHashMap<>(0);

  /** Completed by its next save, which is then a durable one. */
  final List<CompletableFuture<?>> awaitingSave = new ArrayList<>(0);
}
