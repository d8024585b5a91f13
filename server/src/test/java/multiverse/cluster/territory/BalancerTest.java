package multiverse.cluster.territory;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import multiverse.cluster.messages.LoadReport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The balancer alone, over made-up crowds. By default a round takes 2 s. */
class BalancerTest {
  private static final int ROUND_S = 2;

  /** The rest of a minute is for the hand-offs. */
  private static final int DEADLINE_S = 48;

  private record Player(long instance, double x, double z) {}

  private final SplittableRandom random = new SplittableRandom(1);
  private final Balancer balancer = new Balancer();
  private Territory territory = Territory.NONE;
  private long displaced;

  private void adopt(Territory next) {
    territory = next;
    balancer.onTerritoryChange(next);
  }

  private List<Player> square(int count, double x, double z, double sideM) {
    return Stream.generate(
            () ->
                new Player(
                    0,
                    x + sideM * (random.nextDouble() - 0.5),
                    z + sideM * (random.nextDouble() - 0.5)))
        .limit(count)
        .toList();
  }

  private String ownerOf(Player player) {
    return territory.ownerAt(player.instance, player.x, player.z);
  }

  private void run(int seconds, Supplier<List<Player>> crowd) {
    for (int round = 0; round < seconds / ROUND_S; round++) {
      List<Player> players = crowd.get();
      List<String> owners = players.stream().map(this::ownerOf).toList();
      Map<String, LoadCounter> counters = new HashMap<>();
      territory.managers().forEach(id -> counters.put(id, new LoadCounter()));
      for (int i = 0; i < players.size(); i++) {
        Player player = players.get(i);
        counters.get(owners.get(i)).addPlayer(player.instance, player.x, player.z);
      }
      counters.forEach((id, counter) -> balancer.hear(counter.toReport(id)));
      balancer.runRound(territory.holders().get(0)).ifPresent(this::adopt);
      displaced +=
          IntStream.range(0, players.size())
              .filter(i -> !ownerOf(players.get(i)).equals(owners.get(i)))
              .count();
    }
  }

  private double peakOverMean(List<Player> players) {
    Multiset<String> owned = HashMultiset.create(players.stream().map(this::ownerOf).toList());
    return (double) Load.peak(owned) * territory.holders().size() / players.size();
  }

  private long changes() {
    return territory.assignment().getRebalances();
  }

  private void assertEvenInTimeAndThenAtRest(List<Player> players) {
    run(DEADLINE_S, () -> players);
    assertThat(peakOverMean(players)).as("%s", territory.rectanglesOf(0)).isLessThanOrEqualTo(1.3);
    run(30, () -> players);
    long before = changes();
    run(60, () -> players);
    assertThat(changes()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 7, 20})
  void oneCrowdAfterAnotherIsSharedInTime(int managers) {
    adopt(TerritoryTest.of(managers));
    for (int trial = 0; trial < Integer.getInteger("crowds", 12); trial++) {
      int count = managers * (trial % 3 == 0 ? 100 : random.nextInt(10, 30));
      int groups = 1 + random.nextInt(3);
      List<Player> players = new ArrayList<>();
      for (int group = 0; group < groups; group++) {
        players.addAll(
            square(
                count / groups + 1,
                random.nextDouble(-5000, 5000),
                random.nextDouble(-5000, 5000),
                random.nextDouble(1, 3) * Math.max(300, 150 * Math.sqrt(managers))));
      }
      assertEvenInTimeAndThenAtRest(players);
    }
  }

  @Test
  void bordersRestInACrowdThatMillsAboutAndThatNoBorderHalves() {
    adopt(TerritoryTest.of(2));
    List<Player> players = new ArrayList<>(square(170, -5000, 7000, 100));
    Supplier<List<Player>> milling =
        () -> {
          players.replaceAll(
              player -> new Player(0, stepNear(player.x, -5000), stepNear(player.z, 7000)));
          return players;
        };
    run(60, milling);
    long before = changes();
    run(1800, milling);
    assertThat(changes() - before).as("changes in half an hour").isLessThanOrEqualTo(1);
  }

  private double stepNear(double fromM, double centreM) {
    double toM = fromM + random.nextDouble(-14, 14);
    return Math.abs(toM - centreM) <= 50 ? toM : fromM;
  }

  @Test
  void aCrowdThatFormsJustAfterAChangeIsSharedInTime() {
    adopt(TerritoryTest.of(4));
    List<Player> first = square(400, 3000, 3000, 600);
    run(10, () -> first);
    assertThat(changes()).isOne();
    assertEvenInTimeAndThenAtRest(square(400, -900_000, -900_000, 600));
  }

  @Test
  void aDenseCrowdIsFoundAmongManyWhoAreSpreadThin() {
    adopt(TerritoryTest.of(8));
    List<Player> players = new ArrayList<>(square(3000, 60_000, 60_000, 100_000));
    players.addAll(square(3000, 41_000, 52_000, 400));
    LoadCounter counter = new LoadCounter();
    players.forEach(player -> counter.addPlayer(0, player.x, player.z));
    LoadReport report = counter.toReport("one");
    assertThat(report.getCellsCount()).isLessThanOrEqualTo(LoadCounter.MAX_CELLS);
    assertThat(Load.playersIn(report.getCellsList())).isEqualTo(players.size());
    assertEvenInTimeAndThenAtRest(players);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 30, 300})
  void instancesOfUnequalSizeAndTheMainWorldAreSharedTogether(int inMainWorld) {
    adopt(TerritoryTest.of(4));
    List<Player> players = new ArrayList<>(square(inMainWorld, 2000, 2000, 600));
    String unlucky = territory.ownerAt(1, 0, 0);
    int size = 40;
    for (long instance = 1; size > 0; instance++) {
      if (territory.ownerAt(instance, 0, 0).equals(unlucky)) {
        players.addAll(Collections.nCopies(size, new Player(instance, 0, 0)));
        size -= 4;
      }
    }
    assertEvenInTimeAndThenAtRest(players);
  }

  @Test
  void instancesMakeWayForACrowdThatCannotBeDivided() {
    adopt(TerritoryTest.of(2));
    List<Player> players = new ArrayList<>(square(100, 10, 10, 5));
    IntStream.range(0, 100).forEach(i -> players.add(new Player(1 + i / 5, 0, 0)));
    assertEvenInTimeAndThenAtRest(players);
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 8, 20})
  void aCrowdIsSharedThoughTheBusiestHasAnInstanceThatCannotBe(int managers) {
    adopt(TerritoryTest.of(managers));
    long raid = 1;
    while (territory.ownerAt(raid, 0, 0).equals(territory.ownerAt(0, 3000, 3000))) {
      raid++;
    }
    List<Player> crowd = square(290, 3000, 3000, 600);
    List<Player> players = new ArrayList<>(crowd);
    players.addAll(Collections.nCopies(300, new Player(raid, 0, 0)));

    run(DEADLINE_S, () -> players);

    assertThat(Load.peak(HashMultiset.create(crowd.stream().map(this::ownerOf).toList())))
        .isLessThanOrEqualTo((int) (1.3 * players.size() / managers));
    long before = changes();
    run(120, () -> players);
    assertThat(changes()).isEqualTo(before);
  }

  @Test
  void nothingMovesForWhatCannotBeDivided() {
    adopt(TerritoryTest.of(4));
    List<Player> huddle = square(500, 10, 10, 5);
    run(120, () -> huddle);
    List<Player> pair = square(2, 1000, 1000, 500);
    run(120, () -> pair);
    assertThat(changes()).isZero();
  }

  @Test
  void theBordersRestWhileACrowdMillsAbout() {
    adopt(TerritoryTest.of(4));
    run(1200, () -> square(100, 3000, -700, 700));
    assertThat(changes()).isBetween(1L, 3L);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 6, 20, 40, 60})
  void aCrowdThatMovesToAndFroIsSoonLeftAlone(int stayS) {
    adopt(TerritoryTest.of(4));
    List<Player> here = square(400, 2000, 2000, 600);
    List<Player> there = here.stream().map(at -> new Player(0, at.x + 1500, at.z)).toList();
    for (int elapsedS = 0; elapsedS < 600; elapsedS += 2 * stayS) {
      run(stayS, () -> here);
      run(stayS, () -> there);
    }
    assertThat(changes()).isBetween(1L, 3L);
    assertThat(displaced).isLessThan(3L * here.size());
  }

  @Test
  void aCrowdThatNoBordersSuitMovesThemOnceAnIntervalAtMost() {
    adopt(TerritoryTest.of(4));
    List<Player> here = square(400, 2000, 2000, 600);
    List<Player> there = square(400, 4000, 4000, 600);
    for (int trip = 0; trip < 25; trip++) {
      run(12, () -> here);
      run(12, () -> there);
    }
    assertThat(changes()).isBetween(1L, 600L / 30);
  }
}
