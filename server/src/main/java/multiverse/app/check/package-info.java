/** Runs a world's own tests, for {@code multiverse.sh check}. */
@NullMarked
package multiverse.app.check;

import org.jspecify.annotations.NullMarked;
