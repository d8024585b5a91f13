/** The SQL that the roles run, one class for each subject. */
@NullMarked
package multiverse.tables;

import org.jspecify.annotations.NullMarked;
