package multiverse.edge.link;

import com.google.protobuf.MessageLite;

/** Hears one link, on the loop of the role that accepted it. */
public interface LinkHandler {
  void onMessage(MessageLite message, int frameBytes);

  /** The client broke the protocol, and nothing more will be read. The handler closes the link. */
  void onBadFrame(String cause);

  /** Called once, whichever side closed. */
  void onClosed();
}
