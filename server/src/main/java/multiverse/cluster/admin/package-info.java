/** Carries an operator's commands to every process, and their replies back. */
@NullMarked
package multiverse.cluster.admin;

import org.jspecify.annotations.NullMarked;
