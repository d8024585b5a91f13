/** Parties and invitations, which are kept in the store. */
@NullMarked
package multiverse.social.party;

import org.jspecify.annotations.NullMarked;
