/** The service through which players read their inventories, buy and trade. */
@NullMarked
package multiverse.social.inventory;

import org.jspecify.annotations.NullMarked;
