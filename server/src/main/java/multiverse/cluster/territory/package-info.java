/** Stores, follows and balances which world manager has which part of the terrain. */
@NullMarked
package multiverse.cluster.territory;

import org.jspecify.annotations.NullMarked;
