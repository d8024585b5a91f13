package multiverse.cluster.messages;

/** Makes and orders epochs. */
public final class Epochs {
  private Epochs() {}

  public static Epoch of(long session, long hop) {
    return Epoch.newBuilder().setSession(session).setHop(hop).build();
  }

  public static int compare(Epoch a, Epoch b) {
    int bySession = Long.compare(a.getSession(), b.getSession());
    return bySession != 0 ? bySession : Long.compare(a.getHop(), b.getHop());
  }
}
