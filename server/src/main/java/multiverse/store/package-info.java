/** Runs SQL on SQLite or PostgreSQL, off the roles' loops, and migrates the schema. */
@NullMarked
package multiverse.store;

import org.jspecify.annotations.NullMarked;
