/** The ways in which operators watch and control a running world. */
@NullMarked
package multiverse.ops;

import org.jspecify.annotations.NullMarked;
