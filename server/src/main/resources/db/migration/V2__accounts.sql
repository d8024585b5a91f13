-- Password accounts. An id follows from the name and is negative, which no account_id login's is.
CREATE TABLE accounts (
  id BIGINT PRIMARY KEY,
  name TEXT NOT NULL,
  -- Argon2id, with its costs and salt, as a PHC string.
  password_hash TEXT NOT NULL,
  operator BOOLEAN NOT NULL,
  -- Null unless the account is banned.
  ban_reason TEXT
);

-- When each account's sessions were last ended. Each row takes the next value of the counter.
-- The account itself may be in the database of a master that runs alone.
CREATE TABLE sign_outs (
  account_id BIGINT PRIMARY KEY,
  number BIGINT NOT NULL UNIQUE,
  cause TEXT NOT NULL
);

INSERT INTO counters (name, value) VALUES ('sign_outs', 0);

-- Keys that a world makes for itself, and that all its processes need.
CREATE TABLE secrets (
  name TEXT PRIMARY KEY,
  value BYTEA NOT NULL
);
