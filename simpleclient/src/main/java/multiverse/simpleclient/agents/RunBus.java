package multiverse.simpleclient.agents;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import io.nats.client.Message;
import io.nats.client.Options;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import multiverse.nats.NatsLink;
import org.apache.commons.lang3.Validate;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

/**
 * Requests and answers between one run's agents, as JSON. Thread-safe, and it never blocks a bot's
 * thread.
 */
public final class RunBus implements AutoCloseable {
  private static final Logger LOG = LogManager.getLogger(RunBus.class);
  private static final Gson JSON = new Gson();
  private static final int CLOSE_TIMEOUT_S = 2;

  private final NatsLink link;
  private final String run;

  /** The NATS client can block. */
  private final ExecutorService sender = Executors.newSingleThreadExecutor();

  private RunBus(NatsLink link, String run) {
    this.link = link;
    this.run = run;
  }

  /** Runs with different names share a NATS server without meeting. */
  public static RunBus open(String url, String run) throws IOException {
    Validate.isTrue(run.matches("[\\w-]{1,60}"), "a run's name has only letters, digits, _ and -");
    try {
      return new RunBus(NatsLink.open(url, Options.builder(), Level.DEBUG), run);
    } catch (IOException | InterruptedException e) {
      throw new IOException("cannot reach NATS at " + e.getMessage(), e);
    }
  }

  String run() {
    return run;
  }

  /** Fails if nobody serves that type of request, or answers in time. */
  <A> CompletableFuture<A> ask(Record request, Class<A> answerType, long timeoutMs) {
    return CompletableFuture.supplyAsync(
            () ->
                link.connection()
                    .requestWithTimeout(
                        subject(request.getClass()), encode(request), Duration.ofMillis(timeoutMs)),
            sender)
        .thenCompose(Function.identity())
        .thenApply(answer -> decode(answer, answerType))
        .orTimeout(timeoutMs, TimeUnit.MILLISECONDS);
  }

  /** The handler is called for one request at a time, in the order of each sender. */
  <R extends Record> void serve(
      Class<R> type, Function<R, CompletableFuture<? extends Record>> handler) {
    link.subscribe(
        subject(type),
        request -> {
          try {
            handler
                .apply(decode(request, type))
                .thenAcceptAsync(
                    answer -> link.connection().publish(request.getReplyTo(), encode(answer)),
                    sender);
          } catch (JsonParseException e) {
            LOG.warn(
                "Passing over a message that is no {}: {}", type.getSimpleName(), e.getMessage());
          }
        });
  }

  /** Gives the last answers a moment to leave. */
  @Override
  public void close() {
    sender.submit(
        () -> {
          link.close(Duration.ofSeconds(CLOSE_TIMEOUT_S));
          return true;
        });
    sender.shutdown();
    try {
      sender.awaitTermination(CLOSE_TIMEOUT_S, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private String subject(Class<?> type) {
    return "bots." + run + "." + type.getSimpleName();
  }

  private static byte[] encode(Record message) {
    return JSON.toJson(message).getBytes(StandardCharsets.UTF_8);
  }

  private static <M> M decode(Message message, Class<M> type) {
    return JSON.fromJson(new String(message.getData(), StandardCharsets.UTF_8), type);
  }
}
