/**
 * Public API. The bots as a plain Java library. Start with {@link
 * multiverse.simpleclient.bot.BotGroup}.
 */
@NullMarked
package multiverse.simpleclient.bot;

import org.jspecify.annotations.NullMarked;
