/**
 * Works out what each client must be told: who entered its view, changed or left, and what was
 * said.
 */
@NullMarked
package multiverse.roles.proxy.view;

import org.jspecify.annotations.NullMarked;
