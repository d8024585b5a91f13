/** Where bots may walk: areas, and the markers, regions and buildings of the world's map. */
@NullMarked
package multiverse.simpleclient.area;

import org.jspecify.annotations.NullMarked;
