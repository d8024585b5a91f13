/** What a world's script declares, in a form that every role can read. */
@NullMarked
package multiverse.definition;

import org.jspecify.annotations.NullMarked;
