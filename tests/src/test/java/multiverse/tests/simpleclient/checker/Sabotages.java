package multiverse.tests.simpleclient.checker;

import com.google.protobuf.MessageLite;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import multiverse.geometry.Motion;
import multiverse.geometry.Trajectory;
import multiverse.protocol.Appearance;
import multiverse.protocol.Chat;
import multiverse.protocol.EntityKind;
import multiverse.protocol.Extension;
import multiverse.protocol.Outage;
import multiverse.protocol.PropertyChange;
import multiverse.protocol.Refusal;
import multiverse.protocol.SocialEvent;
import multiverse.wire.Data;
import multiverse.wire.PerceptionReader.Seen;

/** The harm that a relay can do to a {@link CheckedBots}, one kind at a time. */
final class Sabotages {
  private Sabotages() {}

  static Saboteur lostEnter() {
    return new Saboteur() {
      @Override
      void enter(Seen entity) {}
    };
  }

  static Saboteur vanishedWalker() {
    return new Saboteur() {
      @Override
      void move(Seen entity) {
        if (isCalled(entity, CheckedBots.TALKER) && !is(CheckedBots.TALKER)) {
          hide(entity.oid());
        } else {
          super.move(entity);
        }
      }
    };
  }

  /** The first leave after an enter is lost, and all later news of the entity with it. */
  static Saboteur lostLeave(String of) {
    return new Saboteur() {
      @Override
      void enter(Seen entity) {
        if (!shows(entity.oid())) {
          super.enter(entity);
        }
      }

      @Override
      void leave(Seen entity) {
        if (!isCalled(entity, of)) {
          super.leave(entity);
        }
      }
    };
  }

  static Saboteur secondCopy() {
    return new Saboteur() {
      @Override
      void enter(Seen entity) {
        super.enter(entity);
        forget(entity.oid());
        super.enter(entity);
      }
    };
  }

  /** Motions are over a second late, while everything else is on time. */
  static Saboteur lateMotion() {
    return new Saboteur() {
      @Override
      void move(Seen entity) {
        Trajectory next = entity.trajectory();
        after(2_000, () -> showMove(entity.oid(), next));
      }
    };
  }

  static Saboteur shiftedMotion(String shownTo) {
    return new Saboteur() {
      @Override
      void move(Seen entity) {
        if (is(shownTo) && entity.trajectory() instanceof Motion motion) {
          showMove(
              entity.oid(),
              Motion.fromWire(motion.toWire().toBuilder().setYMm(motion.yMm() + 600).build()));
        } else {
          super.move(entity);
        }
      }
    };
  }

  static Saboteur wrongProperty() {
    return onOthersProperties(
        (saboteur, change) ->
            saboteur.send(change.toBuilder().putValues("score", Data.encode(-1)).build()));
  }

  static Saboteur lostProperty() {
    return onOthersProperties((saboteur, change) -> {});
  }

  static Saboteur privatePropertyShown() {
    return onOthersProperties(
        (saboteur, change) ->
            saboteur.send(change.toBuilder().putValues("secret", Data.encode("kept")).build()));
  }

  static Saboteur wrongPropertyOfAMob() {
    return new Saboteur() {
      @Override
      void enter(Seen entity) {
        Appearance.Builder appearance = entity.appearance().toBuilder();
        if (appearance.getKind() == EntityKind.MOB) {
          appearance.putProperties("hp", Data.encode(1));
        }
        show(appearance.build(), entity.trajectory());
      }
    };
  }

  /** A structure that no world manager has, and that is out of everyone's range. */
  static Saboteur farStructure() {
    return onceWhenArmed(
        saboteur ->
            saboteur.show(
                Appearance.newBuilder().setOid(-7).setName("mirage").build(),
                new Motion(0, 0, 900_000, 0, 0, 0, 0, 0)));
  }

  static Saboteur lostLine() {
    return onTalk(line -> line.getText().endsWith("two"), (saboteur, line) -> {});
  }

  static Saboteur doubledLine() {
    return onTalk(
        line -> line.getText().endsWith("two"),
        (saboteur, line) -> {
          saboteur.send(line);
          saboteur.send(line);
        });
  }

  static Saboteur reorderedLine() {
    List<Chat> held = new ArrayList<>();
    return onTalk(
        line -> line.getText().endsWith("one") || line.getText().endsWith("two"),
        (saboteur, line) -> {
          if (line.getText().endsWith("one")) {
            held.add(line);
          } else {
            saboteur.send(line);
            held.forEach(saboteur::send);
            held.clear();
          }
        });
  }

  static Saboteur forgedLine() {
    return onTalk(
        line -> true,
        (saboteur, line) -> {
          saboteur.send(line);
          saboteur.send(line.toBuilder().setText("words put in its mouth").build());
        });
  }

  static Saboteur lostChangedLine() {
    return onTalk(Chat::getChanged, (saboteur, line) -> {});
  }

  /** The bot is told that it has blocked the speaker, and hears it all the same. */
  static Saboteur ignoredBlock() {
    return onTalk(
        line -> true,
        (saboteur, line) -> {
          SocialEvent.Builder event = SocialEvent.newBuilder();
          event.getBlockedBuilder().addEntriesBuilder().setOid(line.getSender());
          saboteur.send(event.build());
          saboteur.send(line);
        });
  }

  static Saboteur refusedLineHeard() {
    return new Saboteur() {
      @Override
      void pass(MessageLite message) {
        send(message);
        if (message instanceof Refusal) {
          send(Chat.newBuilder().setSender(self.oid()).setChannel(1).setText("buy gold").build());
        }
      }
    };
  }

  static Saboteur lostEvent() {
    return onWave(false, (saboteur, event) -> {});
  }

  static Saboteur eventLostToItsOwnClient() {
    return onWave(true, (saboteur, event) -> {});
  }

  static Saboteur doubledEvent() {
    return onWave(
        false,
        (saboteur, event) -> {
          saboteur.send(event);
          saboteur.send(event);
        });
  }

  /** The talker's bow overtakes its wave. */
  static Saboteur reorderedEvent() {
    return delayedEvent("wave", message -> isEvent(message, "bow"));
  }

  /** The change that the talker makes after its bow overtakes the bow. */
  static Saboteur eventBehindALaterProperty() {
    return delayedEvent(
        "bow", message -> message instanceof PropertyChange change && change.getOid() != 0);
  }

  /** The talker's wave overtakes the change that it made before. */
  static Saboteur eventAheadOfAnEarlierProperty() {
    return delayed(
        message ->
            message instanceof PropertyChange change
                && change.getOid() != 0
                && Data.encode("up").equals(change.getValuesMap().get("arms")),
        message -> isEvent(message, "wave"));
  }

  /** All get that bot's events, wherever it is. */
  static Saboteur leakedEvent(String of) {
    return leaked(of, message -> isEvent(message, "wave"));
  }

  static Saboteur eventOfAStranger() {
    return onceWhenArmed(
        saboteur -> saboteur.send(Extension.newBuilder().setType("wave").setSubject(7).build()));
  }

  /** All see that bot, wherever it is. */
  static Saboteur leakedSight(String of) {
    return onceWhenArmed(
        saboteur ->
            saboteur.relay.connections.stream()
                .filter(other -> other != saboteur && other.is(of))
                .forEach(other -> saboteur.show(other.self.appearance(), other.self.trajectory())));
  }

  /** All hear that bot, wherever it is. */
  static Saboteur leakedLine(String of) {
    return leaked(of, Chat.class::isInstance);
  }

  private static Saboteur leaked(String of, Predicate<MessageLite> which) {
    return new Saboteur() {
      @Override
      void pass(MessageLite message) {
        if (which.test(message) && is(of)) {
          relay.connections.stream()
              .filter(other -> other.self != null)
              .forEach(other -> other.send(message));
        } else {
          send(message);
        }
      }
    };
  }

  /** It claims an outage from the beginning of time to its end. */
  static Saboteur falseOutage() {
    return onceWhenArmed(
        saboteur ->
            saboteur.send(
                Outage.newBuilder().setUntilMs(Long.MAX_VALUE).setText("a rumour").build()));
  }

  /**
   * Nothing is passed on for a while, and then everything is.
   *
   * @param announced whether an Outage is sent meanwhile, as a proxy's is for a world manager
   */
  static Saboteur frozenWorld(boolean announced) {
    return new Saboteur() {
      private final List<ByteBuf> held = new ArrayList<>();
      private boolean hasFrozen;
      private boolean frozen;

      @Override
      void move(Seen entity) {
        if (!hasFrozen && is(CheckedBots.WATCHER)) {
          hasFrozen = true;
          frozen = true;
          long fromMs = entity.trajectory().startMs();
          after(4_000, () -> thaw(fromMs));
        }
        super.move(entity);
      }

      @Override
      void write(ByteBuf frame) {
        if (frozen) {
          held.add(frame);
        } else {
          super.write(frame);
        }
      }

      private void thaw(long fromMs) {
        frozen = false;
        held.forEach(this::write);
        if (announced) {
          send(Outage.newBuilder().setFromMs(fromMs).setUntilMs(Long.MAX_VALUE).build());
        }
      }
    };
  }

  /** The watcher's link is closed without a word, whenever it hears a certain line. */
  static Saboteur quietDisconnect() {
    return onTalk(
        line -> line.getText().endsWith("two"),
        (saboteur, line) -> {
          saboteur.send(line);
          if (saboteur.is(CheckedBots.WATCHER)) {
            Relay.close(saboteur.client);
          }
        });
  }

  private interface Harm<M> {
    void apply(Saboteur saboteur, M message);
  }

  private static Saboteur onOthersProperties(Harm<PropertyChange> harm) {
    return new Saboteur() {
      @Override
      void pass(MessageLite message) {
        if (message instanceof PropertyChange change && change.getOid() != 0) {
          harm.apply(this, change);
        } else {
          send(message);
        }
      }
    };
  }

  /** Harms what the others hear of the talker. */
  private static Saboteur onTalk(Predicate<Chat> which, Harm<Chat> harm) {
    return new Saboteur() {
      @Override
      void pass(MessageLite message) {
        if (message instanceof Chat line
            && line.getSenderName().startsWith(CheckedBots.TALKER)
            && !is(CheckedBots.TALKER)
            && which.test(line)) {
          harm.apply(this, line);
        } else {
          send(message);
        }
      }
    };
  }

  private static boolean isEvent(MessageLite message, String type) {
    return message instanceof Extension event && event.getId() == 0 && event.getType().equals(type);
  }

  /** Harms the talker's wave on its way to the talker itself, or else to the watcher. */
  private static Saboteur onWave(boolean own, Harm<MessageLite> harm) {
    return new Saboteur() {
      @Override
      void pass(MessageLite message) {
        if (isEvent(message, "wave") && is(own ? CheckedBots.TALKER : CheckedBots.WATCHER)) {
          harm.apply(this, message);
        } else {
          send(message);
        }
      }
    };
  }

  private static Saboteur delayedEvent(String type, Predicate<MessageLite> overtaker) {
    return delayed(message -> isEvent(message, type), overtaker);
  }

  /** Keeps a message from the watcher until another has passed. */
  private static Saboteur delayed(Predicate<MessageLite> which, Predicate<MessageLite> overtaker) {
    return new Saboteur() {
      private final List<MessageLite> held = new ArrayList<>();

      @Override
      void pass(MessageLite message) {
        if (is(CheckedBots.WATCHER) && which.test(message)) {
          held.add(message);
          return;
        }
        send(message);
        if (overtaker.test(message)) {
          held.forEach(this::send);
          held.clear();
        }
      }
    };
  }

  /** Harms the watcher. */
  private static Saboteur onceWhenArmed(Consumer<Saboteur> harm) {
    return new Saboteur() {
      private boolean done;

      @Override
      void move(Seen entity) {
        super.move(entity);
        if (!done && is(CheckedBots.WATCHER)) {
          done = true;
          harm.accept(this);
        }
      }
    };
  }
}
