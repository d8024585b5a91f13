package multiverse.simpleclient.bench;

import java.util.Locale;
import multiverse.simpleclient.cli.Setup;
import multiverse.simpleclient.measure.Names;
import multiverse.simpleclient.report.verdict.Summary;

/**
 * Mobs that walk as the field's bots do, and what they add to a run of the bots alone. The centre
 * is in metres.
 */
record MobLoad(int count, double x, double z, boolean unseen, Summary botsAlone)
    implements Setup.Part {
  private static final double FAR_M = 100_000;

  String script() {
    return String.format(
        Locale.ROOT,
        """
        x, z, half = %f, %f, %f
        world.marker("spawn", (0, 0))
        world.region("field", [(x - half, z - half), (x + half, z - half), (x + half, z + half), (x - half, z + half)])
        world.template("walker", world.wander(region="field", speed=7, stride=35, rest=0.6))
        world.spawner("walkers", "walker", region="field", count=%d)
        """,
        unseen ? x + FAR_M : x,
        z,
        Workload.MOBS.sideM(count) / 2,
        count);
  }

  @Override
  public void addTo(Setup setup) {
    setup.summarisers.add(
        (outcome, summary) -> {
          double aloneCores = botsAlone.figure("server_cores");
          summary.put("mobs", count);
          summary.put(
              "paths_per_s",
              outcome.measured().sum(Names.SERVER_MOB_PATHS) / outcome.measured().seconds());
          summary.put("server_cores_bots_alone", aloneCores);
          summary.put("server_rss_mb_bots_alone", botsAlone.figure("server_rss_mb"));
          summary.put("mobs_cores", summary.figure("server_cores") - aloneCores);
        });
  }
}
