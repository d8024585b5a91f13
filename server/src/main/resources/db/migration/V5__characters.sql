-- What the name looks like, so that no new name can pass for it. Version 5.1, which is in Java,
-- fills it in. It is not unique, since earlier names may look alike.
ALTER TABLE characters ADD COLUMN name_skeleton TEXT;

CREATE INDEX characters_by_skeleton ON characters (name_skeleton);

-- When the session was last known to go on. Its resume token expires some time after.
ALTER TABLE characters ADD COLUMN live_ms BIGINT NOT NULL DEFAULT 0;

-- Whether the character begins with the world's starting inventory, or with nothing.
ALTER TABLE characters ADD COLUMN has_starter BOOLEAN NOT NULL DEFAULT TRUE;

-- How many starting inventories each account has had. It outlasts the account's characters.
CREATE TABLE starters (
  account_id BIGINT PRIMARY KEY,
  given BIGINT NOT NULL
);

INSERT INTO starters (account_id, given) SELECT account_id, COUNT(*) FROM characters GROUP BY account_id;
