/** What a run reads from the servers about themselves, and what it shows of itself. */
@NullMarked
package multiverse.simpleclient.watch;

import org.jspecify.annotations.NullMarked;
