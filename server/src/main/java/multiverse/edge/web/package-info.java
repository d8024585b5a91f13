/** The web port: the browser client's files, and WebSockets that lead to the roles. */
@NullMarked
package multiverse.edge.web;

import org.jspecify.annotations.NullMarked;
