/** A process's MBeans, and the port that offers them to Prometheus beside a health check. */
@NullMarked
package multiverse.metrics;

import org.jspecify.annotations.NullMarked;
