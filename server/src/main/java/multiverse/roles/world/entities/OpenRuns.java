package multiverse.roles.world.entities;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The unfinished runs of one entity's hooks. They outlast a resume on the same world manager. */
public final class OpenRuns {
  /** How long an entity that is leaving waits for its runs, and then again for its save. */
  public static final long MAX_WAIT_MS = 5000;

  /** One run of a hook. */
  public interface Run {
    void step();

    /** {@code isFault} if the hook is to blame, for taking too long. */
    void abandon(boolean isFault);
  }

  public final Set<Run> all = new LinkedHashSet<>(0);

  /** Runs that can take a step, in the order in which they will. */
  public final ArrayDeque<Run> due = new ArrayDeque<>(0);

  /** The outcomes of its ledger changes, by id. */
  public final Map<Long, CompletableFuture<Boolean>> ledgerOutcomes = new LinkedHashMap<>(0);

  /** Completed by its next save, which is then a durable one. */
  public final List<CompletableFuture<?>> awaitingSave = new ArrayList<>(0);
}
