-- A change locks this row first. It outlasts its character, as the ledger does.
CREATE TABLE inventories (
  oid BIGINT PRIMARY KEY,
  version BIGINT NOT NULL
);

-- Coins are the item 'coins'.
CREATE TABLE holdings (
  oid BIGINT NOT NULL,
  item TEXT NOT NULL,
  amount BIGINT NOT NULL CHECK (amount > 0),
  PRIMARY KEY (oid, item)
);

-- The ledger is these two tables, to which rows are only ever added.
CREATE TABLE ledger_changes (
  owner BIGINT NOT NULL,
  change_key TEXT NOT NULL,
  kind TEXT NOT NULL,
  -- What was asked for, so that a key cannot be used again for something else.
  terms TEXT NOT NULL,
  entries BIGINT NOT NULL,
  at_ms BIGINT NOT NULL,
  PRIMARY KEY (owner, change_key)
);

CREATE TABLE ledger_entries (
  owner BIGINT NOT NULL,
  change_key TEXT NOT NULL,
  oid BIGINT NOT NULL,
  item TEXT NOT NULL,
  amount BIGINT NOT NULL
);

CREATE TABLE trades (
  id BIGINT PRIMARY KEY,
  sender BIGINT NOT NULL,
  offer_key TEXT NOT NULL,
  recipient BIGINT NOT NULL,
  state TEXT NOT NULL,
  expiry_ms BIGINT NOT NULL,
  -- The Trade message, as it was offered.
  offer BYTEA NOT NULL,
  UNIQUE (sender, offer_key)
);

CREATE INDEX trades_by_sender ON trades (sender, expiry_ms);
CREATE INDEX trades_by_recipient ON trades (recipient, expiry_ms);
