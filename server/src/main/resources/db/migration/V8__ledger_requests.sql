-- The id of the script's request that made a change. When the answer to a commit is lost, it tells
-- that request's repeat from a later one with the same key.
ALTER TABLE ledger_changes ADD COLUMN request_id BIGINT;
