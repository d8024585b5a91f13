-- The mobs that scripts have spawned, and those that were despawned. A restart of the whole world
-- empties it.
CREATE TABLE mobs (
  oid BIGINT PRIMARY KEY,
  instance BIGINT NOT NULL,
  -- Each write takes the next value of the counter 'mobs', so that a reader can ask for what is new.
  version BIGINT NOT NULL,
  -- The mob's session when the row was written. A write from an older one is refused.
  session BIGINT NOT NULL,
  -- Until then the mob stays out of the world.
  absent_until_ms BIGINT NOT NULL,
  -- A SpawnOrder, while a mob that a script spawned lives.
  spawn_order BYTEA
);

CREATE INDEX mobs_by_version ON mobs (version);

-- Rows up to the version 'mobs_deleted' may have been deleted, so a reader that is behind it starts over.
INSERT INTO counters (name, value) VALUES ('mobs', 0), ('mobs_deleted', 0);

-- When a player last set out for the instance. Its world manager may not have the player yet.
ALTER TABLE instances ADD COLUMN entered_ms BIGINT NOT NULL DEFAULT 0;
