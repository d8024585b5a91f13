package multiverse.game.instances;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import multiverse.cluster.messages.InstancesVersion;
import multiverse.cluster.messages.Topics;
import multiverse.cluster.territory.TerritoryTable;
import multiverse.game.hooks.Declined;
import multiverse.game.instances.InstanceTable.Changes;
import multiverse.game.instances.InstanceTable.Instance;
import multiverse.platform.role.RoleContext;
import multiverse.platform.role.RoleSettings;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * One role's copy of the stored list of instances. The bus carries only the list's version, each
 * second, and a role that is behind reads what has changed from the store. Requests fail with
 * Declined.
 */
public final class Instances {
  public static final Instance MAIN = new Instance(0, LoadedWorld.MAIN, LoadedWorld.MAIN);
  public static final int LIMIT = 5000;

  private static final long ANNOUNCE_MS = 1000;

  /** A reservation outlasts, by this much, the failover of the world manager that renews it. */
  private static final long RESERVATION_MARGIN_MS = 3000;

  /** An entry so far in the future was noted before the clock was set back. */
  private static final long CLOCK_SET_BACK_MS = 600_000;

  private static final Changes NO_NEWS =
      new Changes(InstanceTable.NO_VERSION, List.of(), List.of(), false);
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{M}\\p{N}_.:-]{1,64}");

  private final RoleContext context;
  private final Consumer<InstanceChange> onChange;
  private final Map<Long, Instance> byId = new LinkedHashMap<>(Map.of(MAIN.id(), MAIN));
  private final Map<String, Instance> byName = new TreeMap<>(Map.of(MAIN.name(), MAIN));
  private long version = InstanceTable.NO_VERSION;
  private long heardVersion;
  private boolean reading;

  Instances(RoleContext context, Consumer<InstanceChange> onChange) {
    this.context = context;
    this.onChange = onChange;
  }

  /** The form in which names of instances and their templates are kept. Throws Declined. */
  public static String canonical(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new Declined("The name of an instance is 1 to 64 letters, digits and _ . : -");
    }
    return name.toLowerCase(Locale.ROOT);
  }

  void start() {
    context
        .bus()
        .subscribe(
            Topics.INSTANCES,
            announced -> {
              heardVersion = Math.max(heardVersion, announced.getVersion());
              catchUp();
            });
    context
        .loop()
        .every(
            ANNOUNCE_MS,
            () -> {
              announce();
              catchUp();
            });
    catchUp();
  }

  /** The main world is the first. */
  public Collection<Instance> all() {
    return Collections.unmodifiableCollection(byId.values());
  }

  public @Nullable Instance withId(long id) {
    return byId.get(id);
  }

  /** False for one that is too new to be known here. */
  boolean wasDestroyed(long id) {
    return id <= version && !byId.containsKey(id);
  }

  /**
   * Asks the store, and reserves the instance, so that it is not destroyed as empty while a player
   * is on the way.
   */
  public CompletableFuture<Instance> find(String name) {
    return reserve(
        canonical(name), db -> {}, () -> Declined.unknown("instance", name, Stream.of()));
  }

  /** It is reserved as by {@link #find}. */
  CompletableFuture<Instance> findOrCreate(String name, String template) {
    String key = canonical(name);
    return reserve(
        key,
        db -> InstanceTable.create(db, key, template, LIMIT),
        () -> new Declined("The world has its limit of " + LIMIT + " instances"));
  }

  /** Renews the reservations of instances whose players have yet to reach their world manager. */
  public void keepReserved(Collection<Long> ids) {
    long nowMs = context.clock().nowMs();
    // One call for each, since two that locked several rows could deadlock.
    for (long id : ids) {
      context.inStore(
          "instances", db -> InstanceTable.noteEntry(db, id, nowMs), found -> {}, failure -> {});
    }
  }

  /**
   * Destroys an instance that its world manager has found empty, unless a player may be on its way.
   */
  public void destroyIfUnreserved(Instance instance, String managerId) {
    long nowMs = context.clock().nowMs();
    long fromMs = nowMs - reservationMs();
    // If this fails, the instance is found empty again.
    var unused =
        inStore(
            thenRead(
                db -> {
                  if (TerritoryTable.read(db).getManagersList().contains(managerId)) {
                    InstanceTable.destroyUnlessEntered(
                        db, instance.id(), fromMs, nowMs + CLOCK_SET_BACK_MS);
                  }
                }));
  }

  public long reservationMs() {
    return context.settings().get(RoleSettings.LEASE_MS) + RESERVATION_MARGIN_MS;
  }

  public CompletableFuture<?> destroy(Instance instance) {
    if (instance.equals(MAIN)) {
      throw new Declined("The main world cannot be destroyed");
    }
    return inStore(thenRead(db -> InstanceTable.remove(db, instance.id())));
  }

  /** For a role that has changed the stored list by itself. Tells the other roles too. */
  public void reread() {
    // If this fails, the next change to the list brings this one with it.
    var unused = read();
  }

  /** For an instance that is known to be stored, though whoever made it may have died unheard. */
  public void expect(long id) {
    if (id > Math.max(version, heardVersion)) {
      heardVersion = id;
      catchUp();
    }
  }

  private CompletableFuture<Instance> reserve(
      String key, Consumer<Handle> ifUnknown, Supplier<Declined> ifMissing) {
    Instance known = byName.get(key);
    if (MAIN.equals(known)) {
      return CompletableFuture.completedFuture(MAIN);
    }
    long nowMs = context.clock().nowMs();
    Function<Handle, Changes> lookUp = thenRead(ifUnknown);
    Function<Handle, Changes> work =
        db -> {
          if (known != null && InstanceTable.noteEntry(db, known.id(), nowMs)) {
            return NO_NEWS;
          }
          // If the name is in use, it is by an instance that this copy lacks.
          Changes changes = lookUp.apply(db);
          for (Instance instance : changes.made()) {
            if (instance.name().equals(key) && !InstanceTable.noteEntry(db, instance.id(), nowMs)) {
              return lookUp.apply(db);
            }
          }
          return changes;
        };
    return inStore(work)
        .thenApply(done -> named(key, ifMissing))
        // Nothing is destroyed while the database is away, so play can go on.
        .exceptionallyCompose(
            failure ->
                known != null && known.equals(byName.get(key))
                    ? CompletableFuture.completedFuture(known)
                    : CompletableFuture.failedFuture(failure));
  }

  private Instance named(String key, Supplier<Declined> ifMissing) {
    return Optional.ofNullable(byName.get(key)).orElseThrow(ifMissing);
  }

  private void catchUp() {
    if (heardVersion > version && !reading) {
      reading = true;
      var unused =
          read()
              .whenComplete(
                  (changes, failure) -> {
                    reading = false;
                    if (failure == null) {
                      catchUp();
                    }
                  });
    }
  }

  private CompletableFuture<?> read() {
    return adopting(context.store().read("instances", thenRead(db -> {})));
  }

  /** Work for the store, followed by reading what this copy lacks now. */
  private Function<Handle, Changes> thenRead(Consumer<Handle> work) {
    long knownVersion = version;
    return db -> {
      work.accept(db);
      return InstanceTable.readAfter(db, knownVersion);
    };
  }

  private CompletableFuture<?> inStore(Function<Handle, Changes> work) {
    return adopting(context.store().submit("instances", work));
  }

  private CompletableFuture<?> adopting(CompletableFuture<Changes> call) {
    CompletableFuture<Changes> done = new CompletableFuture<>();
    context.onLoop(
        call,
        changes -> {
          adopt(changes);
          done.complete(changes);
        },
        failure -> done.completeExceptionally(new Declined("The database is down or overloaded")));
    return done;
  }

  /** Another call may have brought the first of these changes already. */
  private void adopt(Changes changes) {
    if (changes.version() <= version) {
      return;
    }
    version = changes.version();
    Set<Long> ids = new LinkedHashSet<>(changes.destroyed());
    if (changes.isWhole()) {
      ids.addAll(byId.keySet());
      ids.remove(MAIN.id());
      changes.made().forEach(instance -> ids.remove(instance.id()));
    }
    for (long id : ids) {
      Instance destroyed = byId.remove(id);
      if (destroyed != null) {
        byName.remove(destroyed.name());
      }
    }
    for (Instance instance : changes.made()) {
      if (byId.putIfAbsent(instance.id(), instance) == null) {
        byName.put(instance.name(), instance);
        ids.add(instance.id());
      }
    }
    if (version > heardVersion) {
      announce();
    }
    onChange.accept(new InstanceChange(ids, changes.isWhole()));
  }

  private void announce() {
    if (version > 0) {
      context
          .bus()
          .publish(Topics.INSTANCES, InstancesVersion.newBuilder().setVersion(version).build());
    }
  }
}
