package multiverse.simulation.storm;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.dynamic.loading.ClassReloadingStrategy;
import net.bytebuddy.implementation.Implementation;

/** Replaces one method of the server until it is closed, to show that a check can fail. */
final class Sabotage implements AutoCloseable {
  private final ClassReloadingStrategy reloading =
      ClassReloadingStrategy.of(ByteBuddyAgent.install());
  private final Class<?> type;

  Sabotage(String className, String method, Implementation body) throws ClassNotFoundException {
    type = Class.forName(className);
    assertThat(type.getDeclaredMethods()).extracting(Method::getName).contains(method);
    new ByteBuddy()
        .with(Implementation.Context.Disabled.Factory.INSTANCE)
        .redefine(type)
        .method(named(method))
        .intercept(body)
        .make()
        .load(type.getClassLoader(), reloading);
  }

  @Override
  public void close() throws IOException {
    reloading.reset(type);
  }
}
