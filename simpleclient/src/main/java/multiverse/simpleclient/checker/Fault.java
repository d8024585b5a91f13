package multiverse.simpleclient.checker;

import java.util.Locale;

/** The ways in which what a bot perceives can be wrong. */
enum Fault {
  MISSING("is in range, but missing from the view"),
  LEFT_OVER("is out of range, but in the view"),
  GHOST("is not in the world, but in the view"),
  OTHER_INSTANCE("is in another instance, but in the view"),
  HIDDEN_SEEN("is hidden, but in the view"),
  SEEN_TWICE("is in the view twice"),
  MISPLACED("is more than 0.5 m from its true place in the view"),
  LATE("has moved, and the view is over a second late"),
  FROZEN("has moved, but the view is frozen: nothing in it has changed for a second"),
  PROPERTY_LOST("has changed a public property, and the change is lost or late"),
  PROPERTY_WRONG("has a wrong property in the view"),
  LINE_LOST("said a line that was lost"),
  LINE_DOUBLED("said a line that was heard twice"),
  LINE_REORDERED("said a line that was heard out of order"),
  LINE_UNSAID("was heard to say a line that it had not just said"),
  LINE_OTHER_INSTANCE("was heard from another instance"),
  LINE_OUT_OF_RANGE("was heard from beyond the range"),
  LINE_HIDDEN("is hidden, but was heard"),
  LINE_BLOCKED("is blocked, but was heard"),
  LINE_REFUSED("said a line that was refused, but heard"),
  EVENT_LOST("emitted an event that was lost"),
  EVENT_DOUBLED("emitted an event that came more often than to its own client"),
  EVENT_REORDERED("emitted an event that came out of order"),
  EVENT_PROPERTY_ORDER("emitted an event that changed places with a change of its properties"),
  EVENT_UNSENT("was seen to emit an event that its own client did not get"),
  EVENT_UNSEEN("is not in the view, but its event came"),
  EVENT_HIDDEN("is hidden, but its event came"),
  EVENT_OTHER_INSTANCE("is in another instance, but its event came"),
  EVENT_OUT_OF_RANGE("is beyond the range, but its event came");

  final String text;

  Fault(String text) {
    this.text = text;
  }

  /** Its key in the summary. */
  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
