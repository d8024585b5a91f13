package multiverse.cluster.reliable;

import com.google.protobuf.MessageLite;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import multiverse.platform.bus.Bus;
import multiverse.platform.bus.Topic;
import multiverse.platform.role.Loop;

/**
 * Asks a group until all of its members have answered, or the time is up. A request has its own
 * timers, so nothing runs while none is open. Call it on its loop.
 */
public final class GroupRequest<A> {
  private final Loop loop;
  private final Supplier<? extends Collection<String>> group;
  private final Map<String, A> answers = new TreeMap<>();
  private final List<Runnable> cleanUps = new ArrayList<>(3);
  private Runnable onEnd = () -> {};
  private boolean ended;
  private boolean timedOut;

  /** The group may change while the request is open. If it is empty, any one answer is enough. */
  public GroupRequest(Loop loop, Supplier<? extends Collection<String>> group) {
    this.loop = loop;
    this.group = group;
  }

  /** Subscribes until the request ends. */
  public <M extends MessageLite> void listen(Bus bus, Topic<M> topic, Consumer<M> handler) {
    cleanUps.add(bus.subscribe(topic, handler)::cancel);
  }

  /** Waits for the answers to a request that is sent only once. */
  public void start(long timeoutMs, Runnable onEnd) {
    this.onEnd = onEnd;
    cleanUps.add(loop.schedule(timeoutMs, this::timeOut)::cancel);
  }

  /** Runs {@code send} now and after each {@code repeatMs}. {@code onEnd} runs at most once. */
  public void start(long timeoutMs, long repeatMs, Runnable send, Runnable onEnd) {
    start(timeoutMs, onEnd);
    cleanUps.add(loop.every(repeatMs, send)::cancel);
    send.run();
  }

  /** Keeps the member's latest answer, and ends the request if nobody else is awaited. */
  public void onAnswer(String member, A answer) {
    answers.put(member, answer);
    if (answers.keySet().containsAll(group.get())) {
      end();
    }
  }

  /** By member. An answer that is put here directly counts, but does not end the request. */
  public Map<String, A> answers() {
    return answers;
  }

  /** The members that have not answered. */
  public List<String> missing() {
    return group.get().stream().filter(member -> !answers.containsKey(member)).toList();
  }

  public boolean hasTimedOut() {
    return timedOut;
  }

  /** Ends the request with the answers so far. */
  public void end() {
    if (!ended) {
      cancel();
      onEnd.run();
    }
  }

  /** Ends the request without running {@code onEnd}. */
  public void cancel() {
    ended = true;
    cleanUps.forEach(Runnable::run);
    cleanUps.clear();
  }

  private void timeOut() {
    timedOut = true;
    end();
  }
}
