package multiverse.app.process;

import com.google.common.collect.Maps;
import java.security.SecureRandom;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import multiverse.cluster.membership.MemberView;
import multiverse.cluster.messages.Member;
import multiverse.game.instances.Reloading;
import multiverse.ops.metrics.ScriptsMXBean;
import multiverse.platform.bus.Bus;
import multiverse.platform.role.Loop;

/** Reloads the world's script in the whole cluster, for JMX or the launcher. Thread-safe. */
final class Reloader implements ScriptsMXBean {
  private final Loop loop;
  private final Bus bus;
  private final MemberView memberView;
  private final SecureRandom ids = new SecureRandom();
  private CompletableFuture<Reloading.Result> last =
      CompletableFuture.completedFuture(new Reloading.Result(true, ""));

  Reloader(Loop loop, Bus bus, MemberView memberView) {
    this.loop = loop;
    this.bus = bus;
    this.memberView = memberView;
  }

  @Override
  public String reload() {
    Reloading.Result result = start().join();
    if (!result.ok()) {
      throw new IllegalStateException(result.text());
    }
    return result.text();
  }

  /** Begins when the one before has ended, so that it reads the files as they are then. */
  synchronized CompletableFuture<Reloading.Result> start() {
    last =
        last.thenComposeAsync(
            earlier -> Reloading.start(loop, bus, ids.nextLong(), this::scriptRoles), loop);
    return last;
  }

  private Set<String> scriptRoles() {
    return Maps.filterValues(
            memberView.members(),
            member ->
                member.getKind() == Member.Kind.WORLD_MANAGER
                    || member.getKind() == Member.Kind.SOCIAL
                    || member.getKind() == Member.Kind.MOB)
        .keySet();
  }
}
