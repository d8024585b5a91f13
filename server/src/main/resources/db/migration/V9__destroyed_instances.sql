-- The instances that were destroyed lately, so that a role can read only what has changed in the list.
CREATE TABLE destroyed_instances (
  -- The value of the counter 'instances' after the change.
  version BIGINT PRIMARY KEY,
  id BIGINT NOT NULL
);

CREATE INDEX entity_properties_by_instance ON entity_properties (instance);
