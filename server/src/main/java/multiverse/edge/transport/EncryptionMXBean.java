package multiverse.edge.transport;

import java.util.Map;

/** TLS and QUIC on a process's ports. */
public interface EncryptionMXBean {
  /** Until the certificate expires; 0 without one. */
  double getCertificateSecondsLeft();

  /** Completed, as {@code tls} or {@code quic}. */
  Map<String, Long> getHandshakesByTransport();

  /** Connections that ended, and QUIC packets that were dropped, before a handshake was done. */
  Map<String, Long> getFailedHandshakesByCause();
}
