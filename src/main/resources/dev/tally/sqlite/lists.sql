-- Run twice: {side} is content and user. The subject is the space, a colon and that id: SQLite
-- compares entries much faster when their first column tells them apart.
-- It is no index, which would take new likes in their random order. SqliteStore adds them sorted.
CREATE TABLE likes_by_{side} (
  subject TEXT NOT NULL, kind TEXT NOT NULL, since INTEGER NOT NULL, arrival INTEGER NOT NULL, number INTEGER NOT NULL,
  PRIMARY KEY (subject, kind, since, arrival, number)
) WITHOUT ROWID;

CREATE TRIGGER likes_by_{side}_changed AFTER UPDATE ON likes BEGIN
  DELETE FROM likes_by_{side}
  WHERE (subject, kind, since, arrival, number) = (old.space || ':' || old.{side}, old.kind, old.since, old.arrival, old.number);
  INSERT INTO likes_by_{side}
  SELECT new.space || ':' || new.{side}, new.kind, new.since, new.arrival, new.number WHERE new.{side} IS NOT NULL;
END;

-- Tally deletes no like. If someone else does, a check must notice. It misses one that they insert.
CREATE TRIGGER likes_by_{side}_deleted AFTER DELETE ON likes BEGIN
  DELETE FROM likes_by_{side}
  WHERE (subject, kind, since, arrival, number) = (old.space || ':' || old.{side}, old.kind, old.since, old.arrival, old.number);
END;
