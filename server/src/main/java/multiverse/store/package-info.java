/** The database: SQLite or PostgreSQL, behind one schema. */
@NullMarked
package multiverse.store;

import org.jspecify.annotations.NullMarked;
