package multiverse.scripting.jython;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import multiverse.cluster.messages.Match;
import multiverse.cluster.messages.Notice;
import multiverse.cluster.messages.Search;
import multiverse.cluster.messages.SpawnOrder;
import multiverse.game.hooks.Declined;
import multiverse.game.spawning.SpawnOrders;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Audience;
import multiverse.protocol.Datum;
import multiverse.roles.world.entities.Entity;
import multiverse.roles.world.hooks.HookContext;
import multiverse.roles.world.hooks.RemoteCalls;
import multiverse.wire.Audiences;
import multiverse.wire.Data;
import org.python.core.BaseSet;
import org.python.core.Py;
import org.python.core.PyException;
import org.python.core.PyList;
import org.python.core.PyObject;
import org.python.core.PySequenceList;

/** The verbs that find, spawn, change, hide, move and remove entities. */
final class EntityVerbs {
  private static final String ANY_INSTANCE = "*";
  private static final int DEFAULT_MATCHES = 100;
  private static final int MAX_MATCHES = 5000;

  /** The list travels with each change of the entity. */
  private static final int MAX_AUDIENCE = 100;

  private EntityVerbs() {}

  @Verb
  static OtherEntity entity(ScriptWorld world, long oid) {
    return new OtherEntity(oid, null);
  }

  @Verb({"oid", "hidden"})
  static Request get(ScriptWorld world, Arguments given) {
    HookContext hook = CurrentHook.get();
    long oid = given.oid("oid");
    boolean withHidden = given.flag("hidden");
    long viewerOid = hook.entity().oid();
    hook.countEffect();
    return new Request(
        hook.services().remoteCalls().lookUp(oid),
        matches ->
            matches.stream()
                .filter(
                    match ->
                        withHidden
                            || Audiences.admits(
                                match.getAttributes().getAudience(), oid, viewerOid))
                .map(match -> Py.java2py(new OtherEntity(oid, match)))
                .findAny()
                .orElse(Py.None));
  }

  @Verb({"template", "at", "shown_as", "properties", "visible_to", "facing"})
  static OtherEntity spawn(ScriptWorld world, Arguments given) {
    HookContext hook = CurrentHook.get();
    String template = given.text("template");
    Point at = where(hook, given, "at");
    String name = given.text("shown_as", "");
    Map<String, Datum> properties = given.properties();
    Set<String> templates = hook.template().definition().templates().keySet();
    if (!templates.contains(template)) {
      throw Declined.unknown("template", template, templates.stream().sorted());
    }
    SpawnOrders spawns = hook.services().spawns();
    SpawnOrder order =
        spawns.prepare(
            hook.instanceId(),
            template,
            Motion.standing(hook.ground().landed(at), WorldDeclarations.facing(given), 0),
            MessageVerbs.line(name),
            properties,
            given.has("visible_to") ? audience(given.get("visible_to")) : Audiences.EVERYONE);
    hook.answerAfter(hook.request(() -> spawns.place(order)));
    return new OtherEntity(order.getOid(), null);
  }

  @Verb(relayed = true)
  static void despawn(OwnEntity own) {
    HookContext hook = own.hook();
    Entity entity = hook.present();
    hook.registry().amend(entity, entity.script.state().toBuilder().setDespawned(true).build());
    hook.registry().tell(hook.withRoomForNotice(), Notice.newBuilder().setDespawn(true));
  }

  @Verb(data = true, relayed = true)
  static void update(OwnEntity entity, Arguments given) {
    given.data().forEach(entity.hook()::setProperty);
  }

  @Verb(value = "to", relayed = true)
  static void teleport(OwnEntity entity, Arguments given) {
    HookContext hook = entity.hook();
    Point to = hook.services().movement().arrivalAt(hook.entity(), given.point("to", hook));
    hook.registry().teleport(hook.withRoomForNotice(), hook.instanceId(), to);
  }

  @Verb(attribute = true)
  static PyObject visible_to(ScriptEntity entity) {
    Audience audience = entity.attributes().getAudience();
    return audience.getRestricted()
        ? Arguments.value(Data.encode(audience.getOidsList()))
        : Py.None;
  }

  @Verb(attribute = true)
  static void visible_to(ScriptEntity entity, PyObject value) {
    HookContext hook = OwnEntity.toSet(entity, "visible_to");
    Audience audience = Py.None.equals(value) ? Audiences.EVERYONE : audience(value);
    hook.countEffect();
    hook.registry().setAudience(hook.present(), audience);
  }

  @Verb("to")
  static double distance_to(ScriptEntity entity, Arguments given) {
    return entity.place().groundDistanceTo(given.point("to", CurrentHook.get()));
  }

  /** The result lists the nearest first. */
  @Verb({
    "within",
    "of",
    "region",
    "kind",
    "template",
    "name",
    "properties",
    "instance",
    "limit",
    "hidden"
  })
  static Request search(ScriptWorld world, Arguments given) {
    HookContext hook = CurrentHook.get();
    Search.Builder search =
        Search.newBuilder()
            .setCentre(Motion.standing(where(hook, given, "of"), 0, 0).toWire())
            .setRegion(given.text("region", ""))
            .setTemplate(given.text("template", ""))
            .setName(given.text("name", ""))
            .putAllProperties(given.properties())
            .setLimit((int) given.number("limit", 1, MAX_MATCHES, DEFAULT_MATCHES));
    if (!given.flag("hidden")) {
      search.setViewerOid(hook.entity().oid());
    }
    if (given.has("within")) {
      search.setRangeM(given.distance("within"));
    }
    if (given.has("kind")) {
      search.setKind(
          ScriptEntity.KIND_NAMES.entrySet().stream()
              .filter(kind -> kind.getValue().equals(given.text("kind")))
              .findAny()
              .orElseThrow(() -> given.wrong("kind", "player, mob or object"))
              .getKey());
    }
    return new Request(
        find(hook, search, given.text("instance", hook.instance())),
        matches ->
            new PyList(
                matches.stream()
                    .map(match -> new OtherEntity(match.getAppearance().getOid(), match))
                    .toList()));
  }

  private static CompletableFuture<List<Match>> find(
      HookContext hook, Search.Builder search, String instance) {
    hook.countEffect();
    search.setExceptOid(hook.entity().oid());
    if (instance.equals(hook.instance())) {
      search.setInstance(hook.instanceId());
    }
    Search built = search.build();
    if (built.getSerializedSize() > MessageVerbs.MAX_MESSAGE_BYTES) {
      throw new IllegalArgumentException(
          "a search may take " + MessageVerbs.MAX_MESSAGE_BYTES + " bytes");
    }
    RemoteCalls calls = hook.services().remoteCalls();
    if (built.hasInstance() || instance.equals(ANY_INSTANCE)) {
      return calls.search(built);
    }
    return hook.templates()
        .instances()
        .find(instance)
        .thenCompose(found -> calls.search(search.setInstance(found.id()).build()));
  }

  private static Point where(HookContext hook, Arguments given, String name) {
    return given.has(name) ? given.point(name, hook) : hook.position();
  }

  private static Audience audience(PyObject value) {
    Supplier<PyException> wrong =
        () ->
            Py.ValueError(
                "visible_to must be None or a list of up to %d entities or OIDs, not %.80s"
                    .formatted(MAX_AUDIENCE, value.__repr__()));
    if (!(value instanceof PySequenceList || value instanceof BaseSet)
        || value.__len__() > MAX_AUDIENCE) {
      throw wrong.get();
    }
    List<Long> oids = new ArrayList<>();
    value.asIterable().forEach(item -> oids.add(Arguments.oid(item, wrong)));
    // A script's "no one" is often 0, which is also what spectators go by.
    oids.removeIf(oid -> oid == 0);
    return Audiences.only(oids);
  }
}
