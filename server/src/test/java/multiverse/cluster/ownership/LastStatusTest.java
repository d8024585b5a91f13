package multiverse.cluster.ownership;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Descriptors.FieldDescriptor;
import multiverse.cluster.messages.Notice;
import multiverse.cluster.messages.Placements;
import multiverse.cluster.messages.ScriptState;
import multiverse.cluster.messages.Status;
import multiverse.geometry.Motion;
import org.junit.jupiter.api.Test;

class LastStatusTest {
  private static final Motion MOTION = new Motion(1, -2, 3, -4, 5, -6, 7, 8);
  private static final Status PLAIN =
      Status.newBuilder().setPlacement(Placements.of(9, MOTION)).build();

  private final LastStatus last = new LastStatus();

  /** Fails if Status gets a field that LastStatus would lose. */
  @Test
  void keepsEveryFieldButTheNoticesAndTheScriptState() {
    for (FieldDescriptor field : Status.getDescriptor().getFields()) {
      Status.Builder status = PLAIN.toBuilder();
      switch (field.getName()) {
        case "placement" -> status.clearPlacement();
        case "notices" -> status.addNotices(Notice.newBuilder().setNumber(1));
        case "script_state" -> status.setScriptState(ScriptState.newBuilder().setRestored(true));
        default ->
            status.setField(
                field,
                field.getJavaType() == FieldDescriptor.JavaType.LONG ? 11L : MOTION.toWire());
      }
      last.set(status.build());
      assertThat(last.get()).isEqualTo(status.clearNotices().clearScriptState().build());
      last.set(PLAIN);
      assertThat(last.get()).isEqualTo(PLAIN);
    }
  }
}
