/** A finished run's summary, and whether it passed. */
@NullMarked
package multiverse.simpleclient.report.verdict;

import org.jspecify.annotations.NullMarked;
