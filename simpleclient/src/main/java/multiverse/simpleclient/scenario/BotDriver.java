package multiverse.simpleclient.scenario;

import com.google.protobuf.MessageLite;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import multiverse.geometry.Point;
import multiverse.protocol.Chat;
import multiverse.protocol.Correction;
import multiverse.protocol.Extension;
import multiverse.protocol.PropertyChange;
import multiverse.protocol.SocialEvent;
import multiverse.simpleclient.bot.Bot;
import multiverse.simpleclient.bot.BotException;
import multiverse.simpleclient.bot.BotListener;
import multiverse.simpleclient.bot.BotState;
import multiverse.simpleclient.bot.map.MapIndex;
import multiverse.simpleclient.social.SocialView;
import multiverse.simpleclient.walk.Gait;
import multiverse.simpleclient.walk.Walker;
import multiverse.terrain.Area;
import multiverse.wire.PerceptionReader.Seen;
import org.jspecify.annotations.Nullable;
import org.python.core.Py;
import org.python.core.PyObject;

/** A scenario's hold on one bot: its walking and its events. For the Python class Bot. */
public final class BotDriver {
  private static final int MAX_SUBSCRIPTIONS = 1_000;
  private static final List<String> EVENTS =
      List.of(
          "chat",
          "enter",
          "change",
          "properties",
          "leave",
          "extension",
          "correction",
          "state",
          "social",
          "line");

  /** One listener to one event. */
  public final class Subscription {
    private final String event;
    private final Consumer<Object> listener;

    private Subscription(String event, Consumer<Object> listener) {
      if (!EVENTS.contains(event)) {
        throw new IllegalArgumentException(
            "there is no event \"" + event + "\"; there are " + String.join(", ", EVENTS));
      }
      if (subscriptions.size() == MAX_SUBSCRIPTIONS) {
        throw new IllegalStateException("a bot has at most " + MAX_SUBSCRIPTIONS + " listeners");
      }
      if (EVENTS.indexOf(event) <= EVENTS.indexOf("leave")) {
        requireView();
      }
      this.event = event;
      this.listener = listener;
      subscriptions.add(this);
    }

    public void cancel() {
      subscriptions.remove(this);
    }
  }

  private final ScenarioContext context;
  private final Bot bot;
  private final Walker walker;
  private final SocialView social;
  private final RandomGenerator random;
  private final List<Subscription> subscriptions = new CopyOnWriteArrayList<>();

  BotDriver(ScenarioContext context, Bot bot, RandomGenerator random) {
    this.context = context;
    this.bot = bot;
    this.random = random;
    walker = new Walker(bot);
    // First, so that listeners find it up to date.
    social = SocialView.of(bot);
    bot.addListener(new Events());
  }

  public Bot bot() {
    return bot;
  }

  public SocialView social() {
    return social;
  }

  public List<Seen> view() {
    requireView();
    return bot.view();
  }

  public @Nullable Seen see(long oid) {
    requireView();
    return bot.see(oid).orElse(null);
  }

  public Wait walkTo(Point place, double speedMPerS) {
    return walking(walker.walkTo(place, speedMPerS), Double.POSITIVE_INFINITY);
  }

  public Wait wander(Area area, Gait gait, double seconds) {
    return walking(walker.wander(area, gait, random), seconds);
  }

  public Wait follow(long oid, double distanceM, double speedMPerS, double seconds) {
    requireView();
    return walking(walker.follow(oid, distanceM, speedMPerS), seconds);
  }

  public void stop() {
    walker.stop();
  }

  /** The open ground of a region, or if that is null, of a square. */
  public Area area(MapIndex mapIndex, @Nullable String region, Point centre, double sideM) {
    return region == null ? Area.square(centre, sideM) : mapIndex.region(region);
  }

  public Point randomPoint(MapIndex mapIndex, Area area, double y) {
    return mapIndex.randomPoint(area, random, y);
  }

  /** Times it as an action of this bot. */
  public Wait timed(String name, PyObject yieldable) {
    Wait inner = context.waitFor(yieldable);
    return new Wait(bot.act(name, () -> inner.outcome), inner.cancel, inner::waitLocations);
  }

  /** Calls the handler once the bot has dealt with each event. */
  public Subscription on(String event, PyObject handler) {
    return new Subscription(
        event,
        subject ->
            context.loop.execute(
                () -> context.callBack(() -> handler.__call__(Py.java2py(subject)))));
  }

  /** Gives the first answer of {@code match} that is not None. */
  public Wait once(String event, PyObject match, double timeoutS) {
    long timeoutMs = ScenarioContext.toMs(timeoutS);
    CompletableFuture<PyObject> found = new CompletableFuture<>();
    Subscription subscription =
        new Subscription(
            event,
            subject -> {
              PyObject answer = context.callBack(() -> match.__call__(Py.java2py(subject)));
              if (context.canYield(answer)) {
                found.completeExceptionally(Condition.notAtOnce());
              } else if (!answer.equals(Py.None)) {
                found.complete(answer);
              }
            });
    Subscription watch =
        new Subscription(
            "state",
            state -> {
              if (bot.state() == BotState.FAILED) {
                found.completeExceptionally(new BotException(bot.cause()));
              }
            });
    found.whenComplete(
        (answer, failure) -> {
          subscription.cancel();
          watch.cancel();
        });
    return Wait.cancelling(context.loop.within(timeoutMs, "no such " + event + " event", found));
  }

  public Wait until(PyObject condition, double timeoutS) {
    return Condition.await(context, bot, condition, ScenarioContext.toMs(timeoutS));
  }

  Stream<Subscription> subscriptions() {
    return subscriptions.stream();
  }

  private Wait walking(CompletableFuture<?> order, double seconds) {
    Runnable stop =
        () -> {
          if (!order.isDone()) {
            walker.stop();
          }
        };
    if (seconds != Double.POSITIVE_INFINITY) {
      Future<?> timer = context.loop.after(ScenarioContext.toMs(seconds), stop);
      order.whenComplete((unused, failure) -> timer.cancel(false));
    }
    return new Wait(order, stop);
  }

  private void requireView() {
    if (bot.isBytesOnly()) {
      throw new IllegalStateException("under --bytes-only this bot sees and hears nothing");
    }
  }

  private final class Events implements BotListener {
    @Override
    public void onStateChange(BotState previous, BotState next) {
      tell("state", next.label());
    }

    @Override
    public void onMessage(MessageLite message) {
      if (message instanceof Chat) {
        tell("chat", message);
      } else if (message instanceof Correction) {
        tell("correction", message);
      } else if (message instanceof PropertyChange change && change.getOid() != bot.oid()) {
        tell("properties", message);
      } else if (message instanceof Extension extension && extension.getId() == 0) {
        tell("extension", message);
      } else if (message instanceof SocialEvent event) {
        event.getLines().getLinesList().forEach(line -> tell("line", line));
        tell("social", message);
      }
    }

    @Override
    public void onEnter(Seen entity) {
      tell("enter", entity);
    }

    @Override
    public void onChange(Seen entity) {
      tell("change", entity);
    }

    @Override
    public void onLeave(Seen entity) {
      tell("leave", entity);
    }

    private void tell(String event, Object subject) {
      for (Subscription subscription : subscriptions) {
        if (subscription.event.equals(event)) {
          subscription.listener.accept(subject);
        }
      }
    }
  }
}
