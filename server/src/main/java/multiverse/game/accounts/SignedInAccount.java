package multiverse.game.accounts;

/**
 * An account that a world has let in.
 *
 * @param signOutNumber the latest when it was let in; a later sign-out of the account ends it
 */
public record SignedInAccount(long accountId, boolean operator, long signOutNumber) {}
