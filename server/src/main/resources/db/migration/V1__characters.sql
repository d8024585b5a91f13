CREATE TABLE counters (
  name TEXT PRIMARY KEY,
  value BIGINT NOT NULL
);

INSERT INTO counters (name, value) VALUES ('oid', 0), ('instances', 0);

CREATE TABLE characters (
  oid BIGINT PRIMARY KEY,
  account_id BIGINT NOT NULL,
  name TEXT NOT NULL,
  -- The name without differences of case, so that no two look alike.
  name_key TEXT NOT NULL UNIQUE,
  -- Metres and radians. Null until the first save.
  x DOUBLE PRECISION,
  y DOUBLE PRECISION,
  z DOUBLE PRECISION,
  yaw DOUBLE PRECISION,
  instance BIGINT NOT NULL DEFAULT 0,
  -- The script's persistent properties, as a DatumMap. Null if there are none.
  properties BYTEA,
  -- The epoch of the last save. A save from an older one is refused.
  saved_session BIGINT NOT NULL DEFAULT 0,
  saved_hop BIGINT NOT NULL DEFAULT 0,
  -- Raised by each login, which replaces the columns below. Secrets are kept as SHA-256.
  session BIGINT NOT NULL DEFAULT 0,
  trusted BOOLEAN NOT NULL DEFAULT FALSE,
  ticket_hash TEXT,
  ticket_proxy TEXT,
  ticket_expiry_ms BIGINT,
  resume_hash TEXT,
  -- The token that was last resumed with, in case its replacement never reached the client.
  used_resume_hash TEXT
);

CREATE INDEX characters_by_account ON characters (account_id);

CREATE TABLE character_properties (
  oid BIGINT NOT NULL REFERENCES characters (oid),
  name TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (oid, name)
);

-- The persistent properties of mobs and objects.
CREATE TABLE entity_properties (
  oid BIGINT PRIMARY KEY,
  instance BIGINT NOT NULL,
  properties BYTEA NOT NULL,
  saved_session BIGINT NOT NULL,
  saved_hop BIGINT NOT NULL
);

-- Each change raises the counter 'instances', and a new instance takes that as its id.
CREATE TABLE instances (
  id BIGINT PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  template TEXT NOT NULL
);

-- One row: the ids of the world managers that count, joined by commas.
CREATE TABLE territory (
  version BIGINT NOT NULL,
  managers TEXT NOT NULL,
  draining TEXT NOT NULL
);

INSERT INTO territory (version, managers, draining) VALUES (0, '', '');
