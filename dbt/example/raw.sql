-- The table that a loader would keep: varve sql -f raw.sql
CREATE TABLE raw.orders AS SELECT * FROM VALUES
  (1, 'east', 10.00, TIMESTAMP '2026-01-01 09:00:00'),
  (2, 'east', 20.00, TIMESTAMP '2026-01-01 10:00:00'),
  (3, 'west', 30.00, TIMESTAMP '2026-01-01 11:00:00') AS t(id, region, amount, updated_at);
