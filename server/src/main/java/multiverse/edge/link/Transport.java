package multiverse.edge.link;

/** How a client is connected. Roles use it only for their figures. */
public enum Transport {
  TCP(52),
  TLS(52 + 38),
  WEBSOCKET(52 + 4),
  WEBSOCKET_TLS(52 + 38 + 4),
  QUIC(28 + 32),
  CLASSIC(52);

  private final int headerBytes;

  Transport(int headerBytes) {
    this.headerBytes = headerBytes;
  }

  /** What IPv4 and the layers above it usually add to a packet. */
  public int headerBytes() {
    return headerBytes;
  }
}
