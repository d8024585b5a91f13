/** The operator's commands, for telnet, nc and JMX. */
@NullMarked
package multiverse.console;

import org.jspecify.annotations.NullMarked;
