-- A copy of a unique item is one of an item such as 'sword#8141', in the holdings and in the ledger.
-- Only such a holding has these columns. The properties are a DatumMap.
ALTER TABLE holdings ADD COLUMN properties BYTEA;
-- Orders an inventory's copies by when they came.
ALTER TABLE holdings ADD COLUMN acquired BIGINT;

CREATE UNIQUE INDEX holdings_by_copy ON holdings (item) WHERE acquired IS NOT NULL;

-- The rows of scripts' tables. Keys are UTF-8, which both databases sort alike. The value is a Datum.
CREATE TABLE script_rows (
  table_name TEXT NOT NULL,
  row_key BYTEA NOT NULL,
  value BYTEA NOT NULL,
  PRIMARY KEY (table_name, row_key)
);

-- The numbers in those rows, by which they can be ranked. They are negated, so the highest come first.
CREATE TABLE script_row_numbers (
  table_name TEXT NOT NULL,
  row_key BYTEA NOT NULL,
  field BYTEA NOT NULL,
  negated DOUBLE PRECISION NOT NULL,
  PRIMARY KEY (table_name, row_key, field)
);

CREATE INDEX script_row_numbers_by_rank ON script_row_numbers (table_name, field, negated, row_key);

-- The hooks' changes to rows and characters that were made lately, so that none is made twice.
CREATE TABLE change_receipts (
  id BIGINT PRIMARY KEY,
  asked_ms BIGINT NOT NULL
);

CREATE INDEX change_receipts_by_age ON change_receipts (asked_ms);
