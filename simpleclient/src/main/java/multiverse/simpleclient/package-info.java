/**
 * Public API: the two commands that run bots, and the classes that Multiverse's client scripts
 * know.
 */
@NullMarked
package multiverse.simpleclient;

import org.jspecify.annotations.NullMarked;
