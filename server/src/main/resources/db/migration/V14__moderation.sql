-- Each account's latest mute. A change takes the next value of the counter, and an unmute sets until_ms to 0.
-- The account itself may be in the database of a master that runs alone, or be a bot's number.
CREATE TABLE mutes (
  account_id BIGINT PRIMARY KEY,
  number BIGINT NOT NULL UNIQUE,
  until_ms BIGINT NOT NULL,
  reason TEXT NOT NULL
);

INSERT INTO counters (name, value) VALUES ('mutes', 0);

CREATE TABLE blocked_players (
  blocker BIGINT NOT NULL REFERENCES characters (oid) ON DELETE CASCADE,
  blocked BIGINT NOT NULL REFERENCES characters (oid) ON DELETE CASCADE,
  PRIMARY KEY (blocker, blocked)
);

CREATE INDEX blocked_players_by_blocked ON blocked_players (blocked);

-- When the character's lines so far will have been earned at the steady rate. Only fast speakers have them written.
ALTER TABLE characters ADD COLUMN nearby_chat_earned_ms BIGINT NOT NULL DEFAULT 0;
ALTER TABLE characters ADD COLUMN social_chat_earned_ms BIGINT NOT NULL DEFAULT 0;
