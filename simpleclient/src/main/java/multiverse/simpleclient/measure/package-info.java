/** What bots count and time, in a form that adds up over threads, agents and time. */
@NullMarked
package multiverse.simpleclient.measure;

import org.jspecify.annotations.NullMarked;
