package multiverse.roles.login;

import java.util.Map;

/** The login role's figures. */
public interface LoginMXBean {
  int getConnections();

  long getTicketCount();

  long getResumeCount();

  Map<String, Long> getRefusalsByReason();

  Map<String, Long> getDisconnectsByReason();

  Map<String, Long> getMessagesReceivedByType();

  Map<String, Long> getBytesReceivedByType();

  Map<String, Long> getMessagesSentByType();

  Map<String, Long> getBytesSentByType();
}
