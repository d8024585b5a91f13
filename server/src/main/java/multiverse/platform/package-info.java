/** What every role is built on, with no knowledge of the game. */
@NullMarked
package multiverse.platform;

import org.jspecify.annotations.NullMarked;
