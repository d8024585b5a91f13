/**
 * Public API: the bots as a plain Java library, starting with {@link
 * multiverse.simpleclient.bot.BotGroup}.
 */
@NullMarked
package multiverse.simpleclient.bot;

import org.jspecify.annotations.NullMarked;
