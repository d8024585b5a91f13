/** What a run tells its user: a verdict, a page and live metrics. */
@NullMarked
package multiverse.simpleclient.report;

import org.jspecify.annotations.NullMarked;
