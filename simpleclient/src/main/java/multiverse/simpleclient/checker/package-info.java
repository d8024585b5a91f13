/** Checks that bots see and hear what really happened, and measures how late. */
@NullMarked
package multiverse.simpleclient.checker;

import org.jspecify.annotations.NullMarked;
