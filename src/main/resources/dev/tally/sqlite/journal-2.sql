-- From format 1 to 2. A space has one journal at a time; the head names the one that it wants.
ALTER TABLE journals ADD COLUMN name INTEGER NOT NULL DEFAULT 0;
