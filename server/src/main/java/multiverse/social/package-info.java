/** The social role, which is a desk with services plugged into it. */
@NullMarked
package multiverse.social;

import org.jspecify.annotations.NullMarked;
