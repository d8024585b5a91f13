/** What a role is handed and what it offers: its loop, its context and its life cycle. */
@NullMarked
package multiverse.platform.role;

import org.jspecify.annotations.NullMarked;
