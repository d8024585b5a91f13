package multiverse.scripting.jython;

import java.nio.file.Path;
import multiverse.cluster.messages.Search;
import multiverse.game.hooks.Subject;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.wire.Data;
import org.python.core.PyList;
import org.python.core.PyObject;

/** A script's {@code world}: the declarations, and these calls for hooks. */
public final class ScriptWorld extends RuleDeclarations {
  private static final int DEFAULT_MATCHES = 100;
  private static final int MAX_MATCHES = 5000;

  ScriptWorld(Path folder) {
    super(folder);
  }

  /** Seconds on the world's clock. */
  public double getNow() {
    return running.subject().nowMs() / 1000.0;
  }

  public PyObject getInstances() {
    return Arguments.dict(Data.encodeFields(running.subject().instances()));
  }

  public OtherEntity entity(long oid) {
    return new OtherEntity(running, oid, null);
  }

  public OtherEntity spawn(PyObject[] values, String[] keywords) {
    Arguments given =
        new Arguments("spawn", values, keywords, "template", "at", "shown_as", "properties");
    Subject subject = running.subject();
    return entity(
        subject.spawn(
            given.text("template"),
            where(subject, given, "at"),
            given.text("shown_as", ""),
            given.properties()));
  }

  public Request search(PyObject[] values, String[] keywords) {
    Arguments given =
        new Arguments(
            "search",
            values,
            keywords,
            "within",
            "of",
            "region",
            "kind",
            "template",
            "name",
            "properties",
            "instance",
            "limit");
    Subject subject = running.subject();
    Search.Builder search =
        Search.newBuilder()
            .setCentre(Motion.standing(where(subject, given, "of"), 0, 0).toWire())
            .setRegion(given.text("region", ""))
            .setTemplate(given.text("template", ""))
            .setName(given.text("name", ""))
            .putAllProperties(given.properties())
            .setLimit((int) given.number("limit", 1, MAX_MATCHES, DEFAULT_MATCHES));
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
    return running.request(
        subject.search(search.build(), given.text("instance", subject.instance())),
        matches ->
            new PyList(
                matches.stream()
                    .map(match -> new OtherEntity(running, match.getAppearance().getOid(), match))
                    .toList()));
  }

  public Request create_instance(PyObject[] values, String[] keywords) {
    Arguments given = new Arguments("create_instance", values, keywords, "name", "template");
    return running.request(
        running.subject().createInstance(given.text("name"), given.text("template")));
  }

  public Request destroy_instance(String name) {
    return running.request(running.subject().destroyInstance(name));
  }

  public Request match() {
    return running.request(running.subject().match(), MatchArguments::dict);
  }

  public Request end_match(PyObject[] values, String[] keywords) {
    Arguments given = new Arguments("end_match", values, keywords, "winner");
    return running.request(running.subject().endMatch(MatchArguments.winningTeam(given)));
  }

  private static Point where(Subject subject, Arguments given, String name) {
    return given.has(name) ? ScriptEntity.point(subject, given, name) : subject.position();
  }
}
