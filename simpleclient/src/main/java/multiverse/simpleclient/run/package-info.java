/** One run of a load: starting and stopping its copies, and sampling what they measure. */
@NullMarked
package multiverse.simpleclient.run;

import org.jspecify.annotations.NullMarked;
