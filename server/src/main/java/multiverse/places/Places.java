package multiverse.places;

import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import multiverse.messages.Reload;
import multiverse.messages.ReloadAnswer;
import multiverse.messages.Topics;
import multiverse.rules.Declined;
import multiverse.runtime.RoleContext;
import multiverse.tables.InstanceTable.Instance;
import multiverse.terrain.Footprints;
import org.jspecify.annotations.Nullable;

/** Tells one role what each instance is made of, as scripts are reloaded and instances change. */
public final class Places {
  private final RoleContext context;
  private final WorldSource source;
  private final Instances instances;
  private World world;
  private Place main;
  private Runnable onChange = () -> {};
  private long reloadId;
  private @Nullable ReloadAnswer answer;

  public Places(RoleContext context, WorldSource source) {
    this.context = context;
    this.source = source;
    instances = new Instances(context, () -> onChange.run());
    world = source.current();
    main = world.main();
  }

  /** {@code onChange} runs after a reload, and when an instance has come or gone. */
  public void start(Runnable onChange) {
    this.onChange = onChange;
    instances.start();
    context.bus().subscribe(Topics.RELOADS, this::reload);
  }

  public World world() {
    return world;
  }

  public Instances instances() {
    return instances;
  }

  /** Null if the instance is gone, or too new to be known here. */
  public @Nullable Place of(long id) {
    if (id == 0) {
      return main;
    }
    Instance instance = instances.withId(id);
    return instance == null ? null : world.places().get(instance.template());
  }

  /** Throws Declined where {@link #of} gives null. */
  public Place require(long id) {
    return Optional.ofNullable(of(id)).orElseThrow(() -> new Declined("The instance is not open"));
  }

  public Footprints footprints(long id) {
    Place place = of(id);
    return place == null ? Footprints.NONE : place.definition().footprints();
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
    if (!world.places().containsKey(key)) {
      throw Declined.unknown("instance template", template, world.places().keySet().stream());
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
    World latest = source.current();
    if (!latest.equals(world)) {
      world = latest;
      main = world.main();
      onChange.run();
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
