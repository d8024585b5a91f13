/**
 * What a world's script adds to its world managers, and what it may ask of them, free of Jython.
 */
@NullMarked
package multiverse.rules;

import org.jspecify.annotations.NullMarked;
