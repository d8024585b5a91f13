package multiverse.roles.login;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import multiverse.cluster.messages.Topics;
import multiverse.platform.role.RoleContext;
import multiverse.protocol.Figures;
import multiverse.protocol.FiguresRequest;
import multiverse.protocol.ProcessFigures;

/** Asks every process for its figures. Clients that ask together share one round on the bus. */
final class FiguresRelay {
  private static final long ROUND_MS = 200;

  private final RoleContext context;
  private final List<Consumer<Figures>> waiting = new ArrayList<>();

  /** An answer that misses its round counts for the next. */
  private final Map<String, ProcessFigures> heard = new TreeMap<>();

  FiguresRelay(RoleContext context) {
    this.context = context;
  }

  void start() {
    context.bus().subscribe(Topics.FIGURES, figures -> heard.put(figures.getName(), figures));
  }

  void ask(Consumer<Figures> onAnswer) {
    waiting.add(onAnswer);
    if (waiting.size() == 1) {
      context.bus().publish(Topics.FIGURES_REQUESTS, FiguresRequest.getDefaultInstance());
      context.loop().schedule(ROUND_MS, this::answer);
    }
  }

  private void answer() {
    Figures figures = Figures.newBuilder().addAllProcesses(heard.values()).build();
    waiting.forEach(client -> client.accept(figures));
    waiting.clear();
    heard.clear();
  }
}
