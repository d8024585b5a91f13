-- After a failure of the disk, the store writes a row here to learn whether writes work again.
CREATE TABLE write_probe (
  filler BYTEA NOT NULL
);
