/** Rules for the text that one player writes and others read. */
@NullMarked
package multiverse.platform.text;

import org.jspecify.annotations.NullMarked;
