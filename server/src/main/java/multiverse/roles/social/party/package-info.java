/** Parties and invitations, which are kept in the store. */
@NullMarked
package multiverse.roles.social.party;

import org.jspecify.annotations.NullMarked;
