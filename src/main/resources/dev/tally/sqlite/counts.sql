-- Run twice: {table} is contents, whose day is always -2147483648, and days.
-- The id '' is the space itself. kinds, baseline and tags are JSON, or null when empty.
CREATE TABLE {table} (
  space TEXT NOT NULL, id TEXT NOT NULL, day INTEGER NOT NULL,
  views INTEGER NOT NULL, visitors INTEGER NOT NULL, likes INTEGER NOT NULL,
  kinds TEXT, baseline TEXT, tags TEXT, up_to INTEGER NOT NULL,
  PRIMARY KEY (space, id, day)
) WITHOUT ROWID;
CREATE INDEX {table}_by_views ON {table} (space, day, views DESC, id) WHERE views <> 0;
CREATE INDEX {table}_by_likes ON {table} (space, day, likes DESC, id) WHERE likes <> 0;

CREATE TRIGGER {table}_kinds_added AFTER INSERT ON {table} WHEN new.kinds IS NOT NULL BEGIN
  INSERT INTO kinds SELECT new.space, new.id, new.day, key, value FROM json_each(new.kinds);
END;

CREATE TRIGGER {table}_kinds_changed AFTER UPDATE ON {table} WHEN new.kinds IS NOT old.kinds BEGIN
  DELETE FROM kinds WHERE space = old.space AND id = old.id AND day = old.day;
  INSERT INTO kinds SELECT new.space, new.id, new.day, key, value FROM json_each(new.kinds);
END;
