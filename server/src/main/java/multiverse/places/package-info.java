/** The world as it stands while it runs: the script that was loaded last, and the instances. */
@NullMarked
package multiverse.places;

import org.jspecify.annotations.NullMarked;
