/** Gathers a process's metrics and registers its MBeans. */
@NullMarked
package multiverse.ops.metrics;

import org.jspecify.annotations.NullMarked;
