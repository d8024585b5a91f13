/** Works out what each viewer must be told: who entered, changed or left, and what was said. */
@NullMarked
package multiverse.perception;

import org.jspecify.annotations.NullMarked;
