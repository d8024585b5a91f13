/** Runs one load, by starting and stopping its copies and sampling what they measure. */
@NullMarked
package multiverse.simpleclient.runner;

import org.jspecify.annotations.NullMarked;
