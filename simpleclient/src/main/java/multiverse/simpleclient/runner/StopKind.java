package multiverse.simpleclient.runner;

/** How a run came to its end. */
public enum StopKind {
  /** Its time was up, or its work was done. */
  AS_PLANNED,
  /** It was told to stop, which is the proper end only of a run that has no end of its own. */
  ON_REQUEST,
  CUT_SHORT
}
