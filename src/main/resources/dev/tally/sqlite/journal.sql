-- Entries before the first are trimmed, and wait to be deleted.
CREATE TABLE journals (space TEXT PRIMARY KEY, epoch INTEGER NOT NULL, first INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE entries (
  space TEXT NOT NULL, seq INTEGER NOT NULL, id INTEGER NOT NULL, body BLOB NOT NULL, report BLOB NOT NULL,
  PRIMARY KEY (space, seq)
);

-- Ids are never reused, so the log of a dropped table can be deleted at leisure.
CREATE TABLE mark_tables (
  id INTEGER PRIMARY KEY AUTOINCREMENT, space TEXT NOT NULL, name TEXT NOT NULL, expires_at INTEGER NOT NULL
);

-- Each change is a field of 8 bytes and its value of 4. They are replayed in rowid order.
CREATE TABLE mark_log (table_id INTEGER NOT NULL, changes BLOB NOT NULL);
CREATE INDEX mark_log_by_table ON mark_log (table_id);
