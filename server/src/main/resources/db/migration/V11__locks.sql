-- Rows that exist only to be locked, on PostgreSQL. See the class Locks.
CREATE TABLE locks (
  id BIGINT PRIMARY KEY
);
