/** Reads the servers' metrics during a run, and shows the run's own. */
@NullMarked
package multiverse.simpleclient.report.metrics;

import org.jspecify.annotations.NullMarked;
