/** Runs users' Jython scripts, and says where and why one failed. */
@NullMarked
package multiverse.script;

import org.jspecify.annotations.NullMarked;
