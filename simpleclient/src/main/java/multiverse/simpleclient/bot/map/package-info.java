/** Where bots may walk: areas, and the markers, regions and buildings of the world's map. */
@NullMarked
package multiverse.simpleclient.bot.map;

import org.jspecify.annotations.NullMarked;
