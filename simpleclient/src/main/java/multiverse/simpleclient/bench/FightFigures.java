package multiverse.simpleclient.bench;

import java.util.List;
import java.util.Objects;
import multiverse.simpleclient.cli.Setup;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.measure.Sample;
import multiverse.simpleclient.report.verdict.Check;
import multiverse.simpleclient.report.verdict.Summary;
import multiverse.simpleclient.runner.Outcome;

/** What a fight adds to the summary and the verdict, from what each {@link Striker} counted. */
final class FightFigures implements Setup.Part {
  private static final double HOLDING_STRIKE_MS = 250;
  private static final String TIMING = Names.ACTION + Striker.STRIKE;

  @Override
  public void addTo(Setup setup) {
    setup.summarisers.add(FightFigures::summarise);
    setup.criteria.add((outcome, summary) -> List.of(damage(outcome.total())));
  }

  private static void summarise(Outcome outcome, Summary summary) {
    Sample total = outcome.total();
    Sample measured = outcome.measured();
    double p99Ms = Objects.requireNonNullElse(measured.percentileMs(TIMING, 99), Double.NaN);
    summary.put(
        "strike_p50_ms", Objects.requireNonNullElse(measured.percentileMs(TIMING, 50), Double.NaN));
    summary.put("strike_p99_ms", p99Ms);
    summary.put("strikes", total.timing(TIMING).getTotalCount());
    summary.put(Striker.LANDED, total.counter(Striker.LANDED));
    summary.put(Striker.FAILED, total.counter(Striker.FAILED));
    summary.put(
        "strikes_per_client_s",
        1000.0 * measured.timing(TIMING).getTotalCount() / measured.counter(Names.BOT_MS));
    // A failed strike is an error, so it has been taken into account already.
    boolean holds =
        summary.figure("holds") == 1 && p99Ms <= HOLDING_STRIKE_MS && damage(total).passed();
    summary.json().addProperty("holds", holds);
  }

  private static Check damage(Sample total) {
    long landed = total.counter(Striker.LANDED);
    long lost = total.counter(Striker.HP_LOST);
    return new Check(
        "each strike that landed took one hit point",
        landed == lost,
        "%d strikes landed, and their victims lost %d hit points".formatted(landed, lost));
  }
}
