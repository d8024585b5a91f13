package multiverse.rules;

import java.util.concurrent.CompletableFuture;
import multiverse.protocol.Goods;
import org.jspecify.annotations.Nullable;

/**
 * Characters' inventories, whether they are in the world or not. A change completes once it is
 * durable, with false if its key had been used already. Without a key it always counts as new.
 */
public interface Belongings {
  CompletableFuture<Goods> read(long oid);

  CompletableFuture<Boolean> grant(long oid, Goods goods, @Nullable String key);

  CompletableFuture<Boolean> take(long oid, Goods goods, @Nullable String key);
}
