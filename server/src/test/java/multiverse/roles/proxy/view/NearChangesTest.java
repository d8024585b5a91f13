package multiverse.roles.proxy.view;

import static org.assertj.core.api.Assertions.assertThat;

import multiverse.cluster.messages.Emission;
import multiverse.cluster.messages.Placement;
import multiverse.cluster.messages.Placements;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.protocol.Appearance;
import multiverse.protocol.Extension;
import multiverse.wire.Audiences;
import multiverse.wire.Data;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a viewer is told of the changes of two entities that stand beside it. */
class NearChangesTest implements Viewer.Listener {
  private static final long NOW_MS = 1_800_000_000_000L;
  private static final long ONLOOKER = 1;
  private static final long FIRST = 2;
  private static final long SECOND = 3;

  private final Scene scene = new Scene(new ViewWriterTest.AllBlocks(), () -> NOW_MS);
  private final ViewWriter writer = new ViewWriter(scene, 100, (type, frames, bytes) -> {});
  private final Viewer viewer = new Viewer(scene, ONLOOKER, placeOf(ONLOOKER), 1 << 30, this);
  private int toldCount;

  @BeforeEach
  void gather() {
    for (long oid = ONLOOKER; oid <= SECOND; oid++) {
      scene.onAppear(Appearance.newBuilder().setOid(oid).build(), placeOf(oid), Audiences.EVERYONE);
    }
    serve();
    scene.near.restart(true);
  }

  @Test
  void aHooksChangeAndEventCountAsOne() {
    wound(FIRST);
    emit(FIRST);
    assertThat(nearChanges()).isEqualTo(1);
  }

  @Test
  void eachEntityCountsExceptTheViewersOwn() {
    wound(FIRST);
    wound(SECOND);
    wound(ONLOOKER);
    assertThat(nearChanges()).isEqualTo(2);
  }

  @Test
  void aChangeThatTheViewerHasHadDoesNotCount() {
    wound(FIRST);
    serve();
    assertThat(nearChanges()).isZero();
  }

  @Test
  void anEventCountsThoughTheViewerHasHadTheChangeBeforeIt() {
    wound(FIRST);
    serve();
    emit(FIRST);
    assertThat(nearChanges()).isEqualTo(1);
  }

  @Override
  public void onWake() {}

  @Override
  public void onNearChange() {
    toldCount++;
  }

  private int nearChanges() {
    scene.near.tellViewers(1, () -> true);
    return toldCount;
  }

  private void serve() {
    writer.perceive(viewer, NOW_MS, 0);
  }

  /** As the feed passes it on: the placement comes with every change. */
  private void wound(long oid) {
    scene.onProperties(
        Appearance.newBuilder().setOid(oid).putProperties("health", Data.encode(9L)).build());
    scene.onMove(oid, placeOf(oid));
  }

  private void emit(long oid) {
    scene.onEvent(
        Emission.newBuilder()
            .setEvent(Extension.newBuilder().setSubject(oid))
            .setPublishedMs(NOW_MS)
            .build());
  }

  private static Placement placeOf(long oid) {
    return Placements.of(1, Motion.standing(new Point((double) oid, 0, 1), 0, NOW_MS));
  }
}
