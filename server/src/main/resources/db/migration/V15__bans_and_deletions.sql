-- Bans stand apart from accounts, since one may be of an account that is kept elsewhere or deleted.
CREATE TABLE bans (
  account_id BIGINT NOT NULL,
  -- True for a copy of a ban at a master that runs alone, which only that master lifts.
  by_master BOOLEAN NOT NULL,
  name TEXT NOT NULL,
  reason TEXT NOT NULL,
  PRIMARY KEY (account_id, by_master)
);

INSERT INTO bans (account_id, by_master, name, reason)
SELECT id, FALSE, name, ban_reason FROM accounts WHERE ban_reason IS NOT NULL;

ALTER TABLE accounts DROP COLUMN ban_reason;

-- All that stays of a deleted account: its id, and the number of the sign-out that deleted it.
CREATE TABLE deleted_accounts (
  account_id BIGINT PRIMARY KEY,
  number BIGINT NOT NULL
);

-- In a world whose master runs alone: that master's numbers for each account's latest sign-out and
-- deletion that have taken effect here. The counter is the number up to which none is missing.
CREATE TABLE master_sign_outs (
  account_id BIGINT PRIMARY KEY,
  number BIGINT NOT NULL,
  deletion_number BIGINT NOT NULL,
  cause TEXT NOT NULL
);

INSERT INTO counters (name, value) VALUES ('master_sign_outs', 0);
