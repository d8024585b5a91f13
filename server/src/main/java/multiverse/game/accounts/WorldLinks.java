package multiverse.game.accounts;

import com.google.protobuf.MessageLite;
import java.util.concurrent.CompletableFuture;
import multiverse.protocol.WorldAccess;

/** How a master that runs alone reaches the logins of its worlds. Thread-safe. */
@FunctionalInterface
public interface WorldLinks {
  /** Gives the first answer, or fails in bounded time. It does not block. */
  CompletableFuture<MessageLite> ask(WorldAccess.Login login, MessageLite request);
}
