/** Typed settings, read from properties files and the command line. */
@NullMarked
package multiverse.settings;

import org.jspecify.annotations.NullMarked;
