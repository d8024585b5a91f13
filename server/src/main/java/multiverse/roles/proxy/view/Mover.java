package multiverse.roles.proxy.view;

import multiverse.geometry.Trajectory;
import multiverse.geometry.TrajectoryHolder;

/** An entity or a viewer, with its instance and its trajectory there. */
abstract class Mover extends TrajectoryHolder {
  long instance;

  final void follow(long nextInstance, Trajectory next) {
    instance = nextInstance;
    follow(next);
  }

  final boolean follows(long otherInstance, Trajectory other) {
    return instance == otherInstance && trajectory().equals(other);
  }
}
