CREATE TABLE heads (space TEXT PRIMARY KEY, version INTEGER NOT NULL, head BLOB NOT NULL) WITHOUT ROWID;

CREATE TABLE chunks (
  space TEXT NOT NULL, up_to INTEGER NOT NULL, record INTEGER NOT NULL, part INTEGER NOT NULL, bytes BLOB NOT NULL,
  PRIMARY KEY (space, up_to, record, part)
);

-- After an unlike only id, wished_at and up_to remain. The number keeps the entries of its lists short.
CREATE TABLE likes (
  space TEXT NOT NULL, id BLOB NOT NULL, content TEXT, user TEXT, kind TEXT, since INTEGER, arrival INTEGER,
  wished_at INTEGER NOT NULL, up_to INTEGER NOT NULL, number INTEGER PRIMARY KEY,
  UNIQUE (space, id)
);

CREATE TABLE imports (
  space TEXT NOT NULL, id TEXT NOT NULL, lines INTEGER NOT NULL, digest TEXT NOT NULL, up_to INTEGER NOT NULL,
  PRIMARY KEY (space, id)
) WITHOUT ROWID;

CREATE INDEX contents_by_change ON contents (space, up_to, id);

-- The rest are index tables, which triggers keep.
CREATE TABLE kinds (
  space TEXT NOT NULL, id TEXT NOT NULL, day INTEGER NOT NULL, kind TEXT NOT NULL, count INTEGER NOT NULL,
  PRIMARY KEY (space, id, day, kind)
) WITHOUT ROWID;
CREATE INDEX kinds_by_count ON kinds (space, kind, day, count DESC, id);

CREATE TABLE tags (space TEXT NOT NULL, tag TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (space, tag, id)) WITHOUT ROWID;

CREATE TRIGGER tags_added AFTER INSERT ON contents WHEN new.tags IS NOT NULL BEGIN
  INSERT INTO tags SELECT DISTINCT new.space, value, new.id FROM json_each(new.tags);
END;

CREATE TRIGGER tags_changed AFTER UPDATE ON contents WHEN new.tags IS NOT old.tags BEGIN
  DELETE FROM tags WHERE space = old.space AND id = old.id AND tag IN (SELECT value FROM json_each(old.tags));
  INSERT INTO tags SELECT DISTINCT new.space, value, new.id FROM json_each(new.tags);
END;
