-- From format 1 to 2. A new file is made in format 1, and then takes this step too.
-- The day on which a like was counted; null in a row of format 1.
ALTER TABLE likes ADD COLUMN day INTEGER;
