/**
 * The world manager: owns entities, checks what they do, publishes their changes and saves them.
 */
@NullMarked
package multiverse.world;

import org.jspecify.annotations.NullMarked;
