/** Writes a run's report as a page, and the bots' timelines as a trace. */
@NullMarked
package multiverse.simpleclient.report.html;

import org.jspecify.annotations.NullMarked;
