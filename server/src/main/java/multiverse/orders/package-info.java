/** Carries an operator's orders to every process, and their answers back. */
@NullMarked
package multiverse.orders;

import org.jspecify.annotations.NullMarked;
