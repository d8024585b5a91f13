/** The operator's commands, for telnet, nc and JMX. */
@NullMarked
package multiverse.ops.console;

import org.jspecify.annotations.NullMarked;
