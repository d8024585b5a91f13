/** Public API: walking to a place, wandering and following. */
@NullMarked
package multiverse.simpleclient.walk;

import org.jspecify.annotations.NullMarked;
