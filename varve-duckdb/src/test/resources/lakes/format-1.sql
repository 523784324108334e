-- The statements that made format-1.zip. That lake is never made again: later versions must open it as it is.
CREATE TABLE orders (id INT, colour STRING, amount DECIMAL(9,2)) TBLPROPERTIES (delta.enableDeletionVectors = true, delta.checkpointInterval = 2);
INSERT INTO orders VALUES (1, 'red', 10), (2, 'red', 20), (3, 'tan', 5), (4, 'tan', 1), (5, NULL, 7);
CREATE MATERIALIZED VIEW totals AS SELECT colour, sum(amount) AS total, max(amount) AS most FROM orders GROUP BY colour;
CREATE HISTORY order_history FROM COMMITS orders KEY (id);
DELETE FROM orders WHERE id = 4;
UPDATE orders SET amount = 11 WHERE id = 1;
REFRESH MATERIALIZED VIEW totals;
REFRESH HISTORY order_history;

CREATE TABLE feed (id INT, region STRING, status STRING, note STRING, n STRING, fix INT, load INT, seen DATE);
INSERT INTO feed VALUES
  (7, 'east', 'ok', 'a', '1', 0, 1, DATE '2026-01-31'),
  (8, 'east', 'ok', 'a', '1', 0, 1, DATE '2026-01-31'),
  (9, 'east', 'ok', 'a', '1', 0, 1, DATE '2026-01-31'),
  (7, 'east', 'ok', 'b', '1', 5, 2, DATE '2026-03-31'),
  (7, 'east', 'lost', 'b', '1', 1, 2, DATE '2026-03-31'),
  (8, 'east', 'ok', 'b', 'many', 0, 2, DATE '2026-03-31'),
  (8, 'west', 'ok', 'c', '1', 0, 1, DATE '2026-04-30');
CREATE HISTORY snapshots FROM SNAPSHOTS feed KEY (id) AS OF seen VERSION load PER (region) PRECEDENCE fix COMPARE * EXCEPT (note)
  OPTIONS (type = 'n=INT', bad_rows = 'reject', surrogate_key = 'sk');
CREATE HISTORY events FROM EVENTS feed KEY (id) AS OF seen PRECEDENCE fix COMPARE (status) OPTIONS (ignore = 'load,n,region');
ALTER HISTORY snapshots ERASE WHERE id = 9;
FREEZE HISTORY snapshots;
FREEZE HISTORY events;
DELETE FROM feed;
REFRESH HISTORY snapshots;
REFRESH HISTORY events;

CREATE HISTORY extracts FROM SNAPSHOTS FILES '/srv/extracts' KEY (id);
FREEZE HISTORY extracts;
