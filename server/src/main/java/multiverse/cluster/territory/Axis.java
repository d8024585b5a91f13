package multiverse.cluster.territory;

/** The coordinate that a border divides. */
enum Axis {
  X,
  Z;

  double of(double xM, double zM) {
    return this == X ? xM : zM;
  }
}
