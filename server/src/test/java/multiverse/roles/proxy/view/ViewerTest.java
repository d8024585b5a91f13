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

/** Which change a viewer's flush counts its interval from. */
class ViewerTest implements Viewer.Listener {
  private static final long NOW_MS = 1_800_000_000_000L;
  private static final long OID = 1;
  private static final Placement PLACE = Placements.of(1, Motion.standing(Point.ORIGIN, 0, NOW_MS));

  private final Scene scene = new Scene(new ViewWriterTest.AllBlocks(), () -> NOW_MS);
  private final Viewer viewer = new Viewer(scene, 0, PLACE, 1 << 30, this);

  @BeforeEach
  void serve() {
    scene.onAppear(Appearance.newBuilder().setOid(OID).build(), PLACE, Audiences.EVERYONE);
    new ViewWriter(scene, 100, (type, frames, bytes) -> {}).perceive(viewer, NOW_MS, 0);
  }

  @Test
  void aLaterEventDoesNotMakeAPropertyChangeYounger() {
    scene.onProperties(
        Appearance.newBuilder().setOid(OID).putProperties("health", Data.encode(9L)).build());
    long changedVersion = scene.version();
    assertThat(viewer.oldestUnsentVersion()).isEqualTo(changedVersion);
    emit();
    assertThat(viewer.oldestUnsentVersion()).isEqualTo(changedVersion);
  }

  @Test
  void anEventAloneCountsFromItself() {
    emit();
    assertThat(viewer.oldestUnsentVersion()).isEqualTo(scene.version());
  }

  @Override
  public void onWake() {}

  @Override
  public void onNearChange() {}

  private void emit() {
    scene.onEvent(
        Emission.newBuilder()
            .setEvent(Extension.newBuilder().setSubject(OID))
            .setPublishedMs(NOW_MS)
            .build());
  }
}
