package multiverse.simpleclient.checker;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Something that looked wrong to an observer between two times.
 *
 * @param subject null for an entity that is not one of this process's bots
 * @param fault what was wrong by all that is known now, or null if it turned out to be right: a bot
 *     may learn of its own teleport or property later than an onlooker
 * @param evidence what the view held and what was true; it is put into words only for a mismatch
 */
record PendingMismatch(
    long oid,
    @Nullable Track subject,
    Track observer,
    long fromMs,
    long untilMs,
    Supplier<@Nullable Fault> fault,
    Object evidence) {}
