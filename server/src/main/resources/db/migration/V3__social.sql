INSERT INTO counters (name, value) VALUES ('social', 0);

-- The value of the counter 'social' at each player's last change, by subject.
CREATE TABLE social_changes (
  oid BIGINT NOT NULL,
  subject TEXT NOT NULL,
  version BIGINT NOT NULL,
  PRIMARY KEY (oid, subject)
);

CREATE INDEX social_changes_by_version ON social_changes (version);

-- Two players are friends when each has asked the other.
CREATE TABLE friend_requests (
  sender BIGINT NOT NULL REFERENCES characters (oid) ON DELETE CASCADE,
  recipient BIGINT NOT NULL REFERENCES characters (oid) ON DELETE CASCADE,
  PRIMARY KEY (sender, recipient)
);

CREATE INDEX friend_requests_by_recipient ON friend_requests (recipient);

-- The member with the lowest precedence leads.
CREATE TABLE party_members (
  oid BIGINT PRIMARY KEY,
  party BIGINT NOT NULL,
  precedence BIGINT NOT NULL
);

CREATE INDEX party_members_by_party ON party_members (party);

CREATE TABLE invitations (
  recipient BIGINT NOT NULL,
  sender BIGINT NOT NULL,
  expiry_ms BIGINT NOT NULL,
  PRIMARY KEY (recipient, sender)
);

CREATE INDEX invitations_by_sender ON invitations (sender);

-- The members of a party share a ticket.
CREATE TABLE match_queue (
  oid BIGINT PRIMARY KEY,
  ticket BIGINT NOT NULL,
  mode TEXT NOT NULL,
  since_ms BIGINT NOT NULL
);

CREATE INDEX match_queue_by_ticket ON match_queue (ticket);

-- A match has the id of its instance. The winner is a team, 0 for a draw, or -1 if it was abandoned.
CREATE TABLE matches (
  id BIGINT PRIMARY KEY,
  mode TEXT NOT NULL,
  -- A MatchInfo.
  info BYTEA NOT NULL,
  deadline_ms BIGINT NOT NULL,
  ended_ms BIGINT,
  winner INTEGER
);

CREATE INDEX matches_by_end ON matches (ended_ms);

-- A player has a seat from the start of its match until it is back.
CREATE TABLE match_seats (
  oid BIGINT PRIMARY KEY,
  match_id BIGINT NOT NULL,
  team INTEGER NOT NULL,
  -- Placements. The origin is stored before the player is moved.
  destination BYTEA NOT NULL,
  origin BYTEA,
  -- A MatchResult without its match, once the match is over for this player.
  result BYTEA
);

CREATE INDEX match_seats_by_match ON match_seats (match_id);
