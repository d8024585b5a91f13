-- The latest session that has read the properties and built on them. Saves of earlier ones are refused.
ALTER TABLE characters ADD COLUMN fence_session BIGINT NOT NULL DEFAULT 0;
ALTER TABLE entity_properties ADD COLUMN fence_session BIGINT NOT NULL DEFAULT 0;
