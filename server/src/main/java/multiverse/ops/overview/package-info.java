/** Tells the operator's page which processes run and where every entity is. */
@NullMarked
package multiverse.ops.overview;

import org.jspecify.annotations.NullMarked;
