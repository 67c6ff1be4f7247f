-- From format 1 to 2. A new file is made in format 1, and then takes this step too.
-- The day on which a like was counted; null in a row of format 1.
ALTER TABLE likes ADD COLUMN day INTEGER;

-- 1 if it is in the feed of new likes.
ALTER TABLE likes ADD COLUMN listed INTEGER;
CREATE INDEX likes_by_arrival ON likes (space, arrival) WHERE listed IS NOT NULL;
-- A total's latest day, in columns like those of a day's own row.
ALTER TABLE contents ADD COLUMN latest_day INTEGER;
ALTER TABLE contents ADD COLUMN latest_views INTEGER;
ALTER TABLE contents ADD COLUMN latest_visitors INTEGER;
ALTER TABLE contents ADD COLUMN latest_likes INTEGER;
ALTER TABLE contents ADD COLUMN latest_kinds TEXT;
ALTER TABLE contents ADD COLUMN latest_baseline TEXT;
ALTER TABLE contents ADD COLUMN title TEXT;
ALTER TABLE contents ADD COLUMN hidden INTEGER;
ALTER TABLE contents ADD COLUMN hours BLOB;
ALTER TABLE contents ADD COLUMN heat INTEGER;
CREATE INDEX contents_by_heat ON contents (space, day, heat DESC, id) WHERE heat <> 0;
CREATE INDEX contents_by_latest_views ON contents (space, latest_day, latest_views DESC, id) WHERE latest_views <> 0;
CREATE INDEX contents_by_latest_likes ON contents (space, latest_day, latest_likes DESC, id) WHERE latest_likes <> 0;
CREATE TABLE latest_kinds (
  space TEXT NOT NULL, id TEXT NOT NULL, kind TEXT NOT NULL, day INTEGER NOT NULL, count INTEGER NOT NULL,
  PRIMARY KEY (space, id, kind)
) WITHOUT ROWID;
CREATE INDEX latest_kinds_by_count ON latest_kinds (space, kind, day, count DESC, id);
CREATE TRIGGER latest_kinds_added AFTER INSERT ON contents WHEN new.latest_kinds IS NOT NULL BEGIN
  INSERT INTO latest_kinds SELECT new.space, new.id, key, new.latest_day, value FROM json_each(new.latest_kinds);
END;
CREATE TRIGGER latest_kinds_changed AFTER UPDATE ON contents
WHEN new.latest_kinds IS NOT old.latest_kinds OR (new.latest_kinds IS NOT NULL AND new.latest_day <> old.latest_day) BEGIN
  DELETE FROM latest_kinds WHERE space = old.space AND id = old.id;
  INSERT INTO latest_kinds SELECT new.space, new.id, key, new.latest_day, value FROM json_each(new.latest_kinds);
END;

CREATE TABLE notes (key TEXT PRIMARY KEY, version INTEGER NOT NULL, body BLOB NOT NULL) WITHOUT ROWID;
