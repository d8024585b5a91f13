/**
 * Reads Multiverse's world files: a {@code .mvw} and the {@code .mwc} collections that it names.
 */
@NullMarked
package multiverse.scripting.mvw;

import org.jspecify.annotations.NullMarked;
