/** Writes the XML reports of the server and the bots. */
@NullMarked
package multiverse.xml;

import org.jspecify.annotations.NullMarked;
