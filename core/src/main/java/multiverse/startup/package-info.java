/** What the launchers use to make later starts quicker. */
@NullMarked
package multiverse.startup;

import org.jspecify.annotations.NullMarked;
