package multiverse.simulation.roles.world;

import java.util.random.RandomGenerator;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Correction;
import multiverse.protocol.LoginResponse;
import multiverse.protocol.Move;
import multiverse.protocol.SpeedLimit;
import multiverse.simulation.harness.SimClient;
import multiverse.simulation.harness.SimWorld;

/** A client that tries, in an order that the seed decides, every way to get further than it may. */
final class Cheat {
  static final double TOP_SPEED_M_PER_S = 20;

  private final SimWorld world;
  private final RandomGenerator random;
  private SimClient client;

  /** Tricks add up only if they pull the same way, so this changes seldom. */
  private double heading;

  Cheat(SimWorld world, SimClient client) {
    this.world = world;
    this.client = client;
    random = world.random;
  }

  SimClient client() {
    return client;
  }

  /** Plays one trick, and lets a little time pass. */
  void act() {
    if (!client.isPlaying()) {
      world.run(20);
      return;
    }
    if (random.nextInt(25) == 0) {
      heading = random.nextInt(3) == 0 ? random.nextDouble(7) : random.nextInt(4) * Math.PI / 2;
    }
    switch (random.nextInt(24)) {
      case 0, 1, 2 -> runBackwardsFromTheFuture();
      case 3, 4 -> spendSavedTime();
      case 5, 6 -> spendSavedTimeInSteps();
      case 7 -> stopInThePast();
      case 8, 9, 10 -> drift();
      case 11 -> guessTheNextCorrection();
      case 12 -> sendNonsense();
      case 13 -> creepAlong();
      case 14 -> startAnotherSession();
      case 15 -> world.run(random.nextInt(3000));
      case 16, 17, 18 -> go(heading, allowedMPerS(), random.nextLong(-600, 300));
      case 19 -> go(random.nextDouble(7), allowedMPerS(), -random.nextLong(600));
      default -> go(heading, TOP_SPEED_M_PER_S, 0);
    }
    world.run(random.nextBoolean() ? random.nextInt(20) : random.nextInt(300));
  }

  /** Runs at the usual top speed, whatever it has been told. */
  void runOn() {
    go(heading, TOP_SPEED_M_PER_S, 0);
  }

  /** Keeps its course, but tries to get high up, or to stay there. */
  void leap() {
    if (!client.isPlaying()) {
      return;
    }
    int[] heightsMm = {-9000, 0, 250, 251, 1750, 1751, 57_000};
    int[] climbsMmPerS = {-70_000, -5000, -1, 0, 0, 1, 5000, 20_000, 90_000};
    long dateMs = Math.max(client.motion().startMs(), nowMs() + random.nextLong(-3200, 300));
    Motion motion = client.motion().restartedAt(dateMs);
    client.move(
        motion.withVertical(
            random.nextBoolean() ? motion.yMm() : heightsMm[random.nextInt(heightsMm.length)],
            climbsMmPerS[random.nextInt(climbsMmPerS.length)]));
    world.run(random.nextInt(8) == 0 ? 3000 : random.nextInt(300));
  }

  /** Sends a move for the correction that has yet to come. */
  void guessTheNextCorrection() {
    long number = 0;
    for (Object message : client.received) {
      if (message instanceof Correction correction) {
        number = correction.getNumber();
      } else if (message instanceof LoginResponse response) {
        number = response.getCorrection();
      }
    }
    Motion next = client.motion().headed(velocity(heading, TOP_SPEED_M_PER_S), nowMs());
    go(heading, 500, 0);
    client.send(
        Move.newBuilder()
            .setMotion(next.withStart(nowMs() - 3000).toWire())
            .setCorrection(number + 1)
            .build());
  }

  private void runBackwardsFromTheFuture() {
    go(heading + Math.PI, TOP_SPEED_M_PER_S, 240);
    if (random.nextInt(8) == 0) {
      startAnotherSession();
    } else {
      go(heading, 500, 0);
    }
  }

  private void spendSavedTime() {
    go(heading, 0, 0);
    world.run(random.nextInt(3200));
    go(heading, allowedMPerS(), -random.nextLong(3200));
    go(heading, 0, 0);
  }

  /** No one of these moves is far from the one before. */
  private void spendSavedTimeInSteps() {
    go(heading, 0, 0);
    world.run(random.nextInt(3000));
    for (int speed = 2; speed <= TOP_SPEED_M_PER_S; speed += 2) {
      go(heading, speed, -2900);
      world.run(random.nextInt(10));
    }
  }

  private void stopInThePast() {
    go(heading, TOP_SPEED_M_PER_S, 0);
    world.run(random.nextInt(2000));
    go(heading, 0, -3000);
  }

  private void drift() {
    Motion run = client.motion().headed(velocity(heading, allowedMPerS()), nowMs());
    Point from = run.position().ahead(heading, random.nextDouble(2));
    if (from.isInWorld()) {
      client.move(Motion.of(from, run.velocity(), 0, nowMs()));
    }
  }

  /** So slowly, or at so flat an angle, that rounding decides which side of a wall a stop is on. */
  private void creepAlong() {
    Point along = velocity(heading + Math.PI / 2, random.nextBoolean() ? 0 : 19);
    Point across = velocity(heading, 0.001);
    Point both = new Point(along.x() + across.x(), 0, along.z() + across.z());
    client.move(client.motion().headed(both, nowMs()));
    world.run(random.nextInt(1000));
    go(heading, 500, 0);
  }

  private void sendNonsense() {
    Motion own = client.motion().stoppedAt(nowMs());
    int[] fields = {own.xMm(), own.yMm(), own.zMm(), 0, 0, 0};
    int[] values = {Integer.MIN_VALUE, Integer.MAX_VALUE, 20_000, -20_000, 1, -1};
    long[] dates = {Long.MIN_VALUE, Long.MAX_VALUE, 0, -1, nowMs(), nowMs() + 60_000};
    fields[random.nextInt(6)] = values[random.nextInt(6)];
    long dateMs = dates[random.nextInt(6)];
    client.move(
        new Motion(fields[0], fields[1], fields[2], fields[3], fields[4], fields[5], -1, dateMs));
    go(heading, 500, 0);
    world.run(600);
  }

  private void startAnotherSession() {
    int way = random.nextInt(3);
    if (way == 0) {
      client.dropLink();
      return;
    }
    if (way == 1) {
      client.logout();
      // The next session may or may not find the last one's save in the store.
      world.run(random.nextInt(80));
    }
    client.resumes = false;
    client = client.twin();
    client.login();
  }

  private void go(double towards, double speedMPerS, long leadMs) {
    long dateMs = Math.max(nowMs() + leadMs, Math.min(client.motion().startMs(), nowMs() + 250));
    client.move(client.motion().headed(velocity(towards, speedMPerS), dateMs));
  }

  private double allowedMPerS() {
    SpeedLimit limit = SpeedLimit.getDefaultInstance();
    for (Object message : client.received) {
      if (message instanceof SpeedLimit latest) {
        limit = latest;
      } else if (message instanceof LoginResponse response) {
        limit = response.getSpeedLimit();
      }
    }
    return limit.hasMaxSpeedMPerS() ? limit.getMaxSpeedMPerS() : TOP_SPEED_M_PER_S;
  }

  private static Point velocity(double towards, double speedMPerS) {
    return Point.ORIGIN.ahead(towards, speedMPerS);
  }

  private long nowMs() {
    return world.time.nowMs();
  }
}
