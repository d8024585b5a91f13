/** What a run leaves for people to look at: a page, and a trace of the bots' timelines. */
@NullMarked
package multiverse.simpleclient.report;

import org.jspecify.annotations.NullMarked;
