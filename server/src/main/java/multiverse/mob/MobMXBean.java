package multiverse.mob;

/** The mob role's figures. */
public interface MobMXBean {
  int getMobs();

  long getPathCount();
}
