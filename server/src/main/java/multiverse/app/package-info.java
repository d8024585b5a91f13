/** The programs: the command line, and the server process that puts the other layers together. */
@NullMarked
package multiverse.app;

import org.jspecify.annotations.NullMarked;
