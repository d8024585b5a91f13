/** The world's clock, and limits on rates. */
@NullMarked
package multiverse.time;

import org.jspecify.annotations.NullMarked;
