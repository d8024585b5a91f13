/** Standard workloads against a scratch world. */
@NullMarked
package multiverse.simpleclient.bench;

import org.jspecify.annotations.NullMarked;
