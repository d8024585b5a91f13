package multiverse.definition;

/** Keeps a number of mobs of one template in the world. */
public record Spawner(String name, String template, int count, Behaviour behaviour) {}
