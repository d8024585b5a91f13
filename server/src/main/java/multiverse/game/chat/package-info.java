/** The tables of mutes, of blocked players and of the rates of chat. */
@NullMarked
package multiverse.game.chat;

import org.jspecify.annotations.NullMarked;
