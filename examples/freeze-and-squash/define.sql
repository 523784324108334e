-- S: the source's snapshots. Each is complete, and has one row for each loan.
CREATE TABLE IF NOT EXISTS s (
  loan_id INT NOT NULL, status STRING, risk_grade INT,
  snapshot_version BIGINT NOT NULL, snapshot_as_of DATE NOT NULL);

-- F: frozen history.
CREATE TABLE IF NOT EXISTS f (
  loan_id INT, status STRING, risk_grade INT,
  validfrom DATE, validto DATE, isactive BOOLEAN, hashdiff STRING);

-- P: the open batch. It reads the versions in (processed_through, upper_bound].
CREATE TABLE IF NOT EXISTS p AS SELECT 1L AS batch_id, 0L AS processed_through, 0L AS upper_bound;

-- 1. The window: observations within the bounds, each with the hash of its state.
CREATE OR REPLACE MATERIALIZED LAKE VIEW working REFRESH POLICY INCREMENTAL STRICT AS
SELECT loan_id, status, risk_grade, snapshot_as_of AS validfrom,
  sha2(concat_ws('',
    concat('10:risk_grade', octet_length(CAST(risk_grade AS STRING)), ':', risk_grade),
    concat('6:status', octet_length(status), ':', status)), 256) AS hashdiff
FROM s
WHERE snapshot_version > (SELECT max(processed_through) FROM p)
  AND snapshot_version <= (SELECT max(upper_bound) FROM p);

-- 2. The boundary: add the active frozen versions, and a deletion wherever a snapshot lacks a key
--    that was seen before it.
CREATE OR REPLACE MATERIALIZED LAKE VIEW boundary REFRESH POLICY INCREMENTAL STRICT AS
WITH seen AS (
  SELECT * FROM working
  UNION ALL
  SELECT loan_id, status, risk_grade, validfrom, hashdiff FROM f WHERE isactive),
absent AS (
  SELECT k.loan_id, t.validfrom
  FROM (SELECT loan_id, min(validfrom) AS since FROM seen GROUP BY loan_id) k
  JOIN (SELECT DISTINCT validfrom FROM working) t ON t.validfrom > k.since
  EXCEPT
  SELECT loan_id, validfrom FROM working)
SELECT * FROM seen
UNION ALL
SELECT loan_id, NULL, NULL, validfrom, 'deleted' FROM absent;

-- 3. The transitions: each key's first observation, and each that differs from its predecessor.
CREATE OR REPLACE MATERIALIZED LAKE VIEW transitions REFRESH POLICY INCREMENTAL STRICT AS
SELECT * FROM boundary
QUALIFY NOT (hashdiff <=> lag(hashdiff) OVER (PARTITION BY loan_id ORDER BY validfrom));

-- 4. The intervals: each lasts until the next transition. Closed frozen versions stay as they are.
CREATE OR REPLACE MATERIALIZED LAKE VIEW versions REFRESH POLICY INCREMENTAL STRICT AS
SELECT loan_id, status, risk_grade, validfrom, validto, validto IS NULL AS isactive, hashdiff
FROM (
  SELECT *, lead(validfrom) OVER (PARTITION BY loan_id ORDER BY validfrom) AS validto
  FROM transitions) led
WHERE hashdiff <> 'deleted'
UNION ALL
SELECT * FROM f WHERE NOT isactive;
