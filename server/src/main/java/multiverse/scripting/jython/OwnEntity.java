package multiverse.scripting.jython;

import java.util.Map;
import multiverse.game.definition.WorldDefinition;
import multiverse.game.hooks.Subject;
import multiverse.geometry.Point;
import multiverse.protocol.Appearance;
import multiverse.protocol.Datum;
import org.python.core.Py;
import org.python.core.PyList;
import org.python.core.PyObject;

/** The entity that a hook runs on, which it may change directly. */
public final class OwnEntity extends ScriptEntity {
  private static final double MAX_TIMER_S = 365 * 86_400;
  private static final double MIN_PERIOD_S = 0.1;

  private final Subject subject;

  OwnEntity(Running running, Subject subject) {
    super(running);
    this.subject = subject;
  }

  @Override
  Appearance appearance() {
    return subject.appearance();
  }

  @Override
  Map<String, Datum> values() {
    return own().properties();
  }

  @Override
  public long getOid() {
    return subject.appearance().getOid();
  }

  @Override
  public String getInstance() {
    return own().instance();
  }

  @Override
  public Point place() {
    return own().position();
  }

  public boolean isTrusted() {
    return subject.isTrusted();
  }

  public PyList getRegions() {
    return new PyList(own().regions());
  }

  public void __setitem__(String name, PyObject value) {
    own().setProperty(name, Arguments.datum(value));
  }

  public void __delitem__(String name) {
    __setitem__(name, Py.None);
  }

  public PyObject setdefault(String name, PyObject value) {
    if (!__contains__(name)) {
      __setitem__(name, value);
    }
    return get(name);
  }

  public void update(PyObject[] values, String[] keywords) {
    KeywordData.of("update", values, keywords).data().forEach(own()::setProperty);
  }

  public void tell(PyObject text) {
    own().tell(text.__unicode__().getString());
  }

  public void say(PyObject text) {
    own().say(text.__unicode__().getString());
  }

  public void send(PyObject[] values, String[] keywords) {
    KeywordData message = KeywordData.of("send", values, keywords, "type");
    own().send(message.given().text("type"), message.data());
  }

  public void send_unreliable(PyObject[] values, String[] keywords) {
    KeywordData message = KeywordData.of("send_unreliable", values, keywords, "type");
    own().sendUnreliably(message.given().text("type"), message.data());
  }

  public void teleport(PyObject[] values, String[] keywords) {
    own().teleport(point(subject, new Arguments("teleport", values, keywords, "to"), "to"));
  }

  public Request enter(PyObject[] values, String[] keywords) {
    Arguments given = new Arguments("enter", values, keywords, "instance", "template", "at");
    return running.request(
        own()
            .enter(
                given.text("instance"),
                given.has("template") ? given.text("template") : null,
                given.text("at", WorldDefinition.SPAWN_MARKER)));
  }

  @Override
  public Request exchange(PyObject[] values, String[] keywords) {
    // It sets the properties of the running hook's entity, which must be this one.
    own();
    return super.exchange(values, keywords);
  }

  public void despawn() {
    own().despawn();
  }

  public void after(PyObject[] values, String[] keywords) {
    KeywordData timer = KeywordData.of("after", values, keywords, "seconds", "timer");
    long delayMs = Math.round(1000 * timer.given().number("seconds", 0, MAX_TIMER_S));
    own().setTimer(timer.given().text("timer"), delayMs, 0, timer.data());
  }

  public void every(PyObject[] values, String[] keywords) {
    KeywordData timer = KeywordData.of("every", values, keywords, "seconds", "timer");
    long periodMs = Math.round(1000 * timer.given().number("seconds", MIN_PERIOD_S, MAX_TIMER_S));
    own().setTimer(timer.given().text("timer"), periodMs, periodMs, timer.data());
  }

  public void cancel(String timer) {
    own().cancelTimer(timer);
  }

  /** One that was kept in a global would work in one process, and not in a cluster. */
  private Subject own() {
    if (!running.subject().equals(subject)) {
      throw Py.RuntimeError(
          "an entity is good only in the hook that got it: keep its oid, and use world.entity(oid)");
    }
    return subject;
  }
}
