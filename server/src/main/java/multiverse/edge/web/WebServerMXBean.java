package multiverse.edge.web;

/** Counts since the process started. */
public interface WebServerMXBean {
  long getRequests();

  long getWebSocketsOpened();

  /** Requests whose Host or Origin is not allowed. */
  long getForeignRequests();

  /** Requests that were malformed, too large or too slow. */
  long getBadRequests();

  /** Connections that came while too many others had yet to be answered. */
  long getRefusedConnections();
}
