INSERT INTO counters (name, value) VALUES ('social', 0);

-- The value of the counter 'social' at each player's last change, by subject.
CREATE TABLE social_changes (
  oid BIGINT NOT NULL,
  subject TEXT NOT NULL,
  version BIGINT NOT NULL,
  PRIMARY KEY (oid, subject)
);

CREATE INDEX social_changes_by_version ON social_changes (version);
