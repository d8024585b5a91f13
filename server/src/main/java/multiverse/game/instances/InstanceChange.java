package multiverse.game.instances;

import java.util.Set;

/**
 * What a role has just learnt about instances.
 *
 * @param ids those that have been made or destroyed
 * @param isPartial if there may be others, which came and went without this role hearing of them
 */
public record InstanceChange(Set<Long> ids, boolean isPartial) {}
