package multiverse.simpleclient.bench;

import java.util.List;
import java.util.Locale;

/** The standard loads. */
enum Workload {
  CROWD(1_000),
  FIELD(100);

  private static final double CROWD_SIDE_M = 400;
  private static final double FIELD_SPACING_M = 25;

  final int rangeM;

  Workload(int rangeM) {
    this.rangeM = rangeM;
  }

  /** For {@code multisimple.sh}. The centre is in metres. */
  List<String> botArguments(int clients, double x, double z) {
    double sideM = this == CROWD ? CROWD_SIDE_M : FIELD_SPACING_M * Math.sqrt(clients);
    return List.of(
        "-X",
        String.format(
            Locale.ROOT,
            "--position (%.0f,0,%.0f) --square_side %.0f",
            x * 1000,
            z * 1000,
            sideM * 1000));
  }
}
