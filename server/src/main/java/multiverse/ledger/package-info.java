/** Who owns which coins and items, and the record of every change. It runs in store calls. */
@NullMarked
package multiverse.ledger;

import org.jspecify.annotations.NullMarked;
