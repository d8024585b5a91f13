/** The operators' feed: who is running, where every entity is, and the search for one. */
@NullMarked
package multiverse.overview;

import org.jspecify.annotations.NullMarked;
