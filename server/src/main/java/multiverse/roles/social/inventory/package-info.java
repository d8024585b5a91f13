/** The service through which players read their inventories, buy and trade. */
@NullMarked
package multiverse.roles.social.inventory;

import org.jspecify.annotations.NullMarked;
