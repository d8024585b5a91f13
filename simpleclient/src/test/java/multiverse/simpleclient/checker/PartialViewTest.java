package multiverse.simpleclient.checker;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import multiverse.geometry.Motion;
import multiverse.geometry.Point;
import multiverse.simpleclient.bot.BotListener;
import multiverse.wire.MessageType;
import multiverse.wire.PerceptionReader.Seen;
import multiverse.wire.PerceptionRecords;
import org.junit.jupiter.api.Test;

class PartialViewTest implements BotListener {
  private final Signatures signatures = new Signatures();
  private final Track walker = new Track(7, 0);
  private final Signatures.Signer signer = signatures.signer(walker);
  private final PartialView view = new PartialView(1, signatures, this);
  private final List<Long> recognized = new ArrayList<>();
  private Motion shown = Motion.standing(Point.ORIGIN, 0, 0);

  PartialViewTest() {
    walker.add(new Track.Properties(Map.of(), 0));
    walker.add(Step.placed(shown, 0, 0, 0));
  }

  @Override
  public void onEnter(Seen entity) {
    recognized.add(entity.oid());
  }

  private Step send(double vxMPerS, long timeMs) {
    Motion motion = walker.latest().motion.headed(new Point(vxMPerS, 0, 0), timeMs);
    Step step = Step.sent(motion, 0, timeMs);
    signer.sign(step);
    walker.add(step);
    return step;
  }

  private void show(Step step) {
    ByteBuf records = Unpooled.buffer();
    PerceptionRecords.writeChange(records, 3, shown, step.motion);
    shown = step.motion;
    view.onFrame(MessageType.PERCEPTION, records);
  }

  @Test
  void threeStepsGiveAWalkerAway() {
    show(send(5, 100));
    show(send(0, 200));
    show(send(6, 300));

    assertThat(recognized).containsExactly(7L);
    assertThat(view.mayHoldUnrecognized(walker.latest())).isFalse();
  }

  @Test
  void aWalkerWhoseStepsCameMergedMayBeInViewUnrecognized() {
    show(send(5, 100));
    send(0, 200);
    show(send(6, 201));

    assertThat(walker.latest().recognizableSinceMs).isEqualTo(100);
    assertThat(recognized).isEmpty();
    assertThat(view.mayHoldUnrecognized(walker.latest())).isTrue();
  }

  @Test
  void aWalkerWhoseStepsStoppedComingIsNotInView() {
    show(send(5, 100));
    send(0, 200);

    assertThat(view.mayHoldUnrecognized(send(6, 300))).isFalse();
  }
}
