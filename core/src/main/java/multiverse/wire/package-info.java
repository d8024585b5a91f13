/** Frames: how the protocol's messages and perception records become bytes, on any transport. */
@NullMarked
package multiverse.wire;

import org.jspecify.annotations.NullMarked;
