/** The kinds of match, and how one ends. Social roles and world managers both end matches. */
@NullMarked
package multiverse.matches;

import org.jspecify.annotations.NullMarked;
