/** The mechanisms by which roles work together over a bus that loses messages. */
@NullMarked
package multiverse.cluster;

import org.jspecify.annotations.NullMarked;
