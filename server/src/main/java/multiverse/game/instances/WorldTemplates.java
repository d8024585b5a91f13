package multiverse.game.instances;

import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import multiverse.cluster.messages.Reload;
import multiverse.cluster.messages.ReloadAnswer;
import multiverse.cluster.messages.Topics;
import multiverse.game.hooks.Declined;
import multiverse.game.instances.InstanceTable.Instance;
import multiverse.platform.role.RoleContext;
import org.jspecify.annotations.Nullable;

/** Tells one role what each instance is made of, as scripts are reloaded and instances change. */
public final class WorldTemplates {
  private final RoleContext context;
  private final WorldSource source;
  private final Instances instances;
  private final Grounds grounds;
  private LoadedWorld world;
  private WorldTemplate main;
  private Runnable onReload = () -> {};
  private Consumer<InstanceChange> onInstancesChange = change -> {};
  private long reloadId;
  private @Nullable ReloadAnswer answer;

  public WorldTemplates(RoleContext context, WorldSource source) {
    this.context = context;
    this.source = source;
    instances = new Instances(context, change -> onInstancesChange.accept(change));
    grounds = new Grounds(context, this);
    world = source.current();
    main = world.main();
  }

  public void start(Runnable onReload, Consumer<InstanceChange> onInstancesChange) {
    this.onReload = onReload;
    this.onInstancesChange = onInstancesChange;
    instances.start();
    context.bus().subscribe(Topics.RELOADS, this::reload);
  }

  public LoadedWorld world() {
    return world;
  }

  public Instances instances() {
    return instances;
  }

  /** Null if the instance is gone, or too new to be known here. */
  public @Nullable WorldTemplate of(long id) {
    if (id == 0) {
      return main;
    }
    Instance instance = instances.withId(id);
    return instance == null ? null : world.templates().get(instance.template());
  }

  /** Throws Declined where {@link #of} gives null. */
  public WorldTemplate require(long id) {
    return Optional.ofNullable(of(id)).orElseThrow(() -> new Declined("The instance is not open"));
  }

  public Grounds grounds() {
    return grounds;
  }

  /** Empty where it is not known. */
  public String nameOf(long id) {
    Instance instance = instances.withId(id);
    return instance == null ? "" : instance.name();
  }

  /** True if it was destroyed, or the script no longer has its template. */
  public boolean isGone(long id) {
    return of(id) == null && (instances.withId(id) != null || instances.wasDestroyed(id));
  }

  /** Finds an instance or makes it. Throws Declined, or fails with it. */
  public CompletableFuture<Instance> open(String name, String template) {
    String key = Instances.canonical(template);
    if (!world.templates().containsKey(key)) {
      throw Declined.unknown("instance template", template, world.templates().keySet().stream());
    }
    return instances.findOrCreate(name, key);
  }

  private void reload(Reload request) {
    if (request.getId() == reloadId) {
      sendAnswer();
      return;
    }
    long id = request.getId();
    reloadId = id;
    answer = null;
    var unused =
        source
            .reload(id)
            .whenComplete((loaded, failure) -> context.loop().execute(() -> onLoaded(id, failure)));
  }

  private void onLoaded(long id, @Nullable Throwable failure) {
    LoadedWorld latest = source.current();
    if (!latest.equals(world)) {
      world = latest;
      main = world.main();
      onReload.run();
    }
    if (id == reloadId) {
      Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
      answer =
          ReloadAnswer.newBuilder()
              .setId(id)
              .setRole(context.name())
              .setError(cause == null ? "" : Objects.toString(cause.getMessage(), cause.toString()))
              .build();
      sendAnswer();
    }
  }

  private void sendAnswer() {
    if (answer != null) {
      context.bus().publish(Topics.RELOAD_ANSWERS, answer);
    }
  }
}
