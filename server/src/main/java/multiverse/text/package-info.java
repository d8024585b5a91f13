/** Rules for the text that one player writes and others read. */
@NullMarked
package multiverse.text;

import org.jspecify.annotations.NullMarked;
