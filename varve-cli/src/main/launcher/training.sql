-- ./varve runs this once after each build, to learn which classes to keep ready.
CREATE HISTORY loans FROM SNAPSHOTS FILES 'examples/loans' KEY (loan_id) OPTIONS (type = 'risk_grade=INT');
CREATE TABLE grades (grade INT, label STRING) TBLPROPERTIES (delta.enableDeletionVectors = true, delta.checkpointInterval = 2);
INSERT INTO grades VALUES (3, 'fair'), (4, 'weak');
CREATE MATERIALIZED VIEW by_label AS
  SELECT label, count(*) AS loans FROM loans JOIN grades ON risk_grade = grade WHERE isactive GROUP BY label;
UPDATE grades SET label = 'good' WHERE grade = 3;
REFRESH MATERIALIZED VIEW by_label;
SELECT * FROM by_label ORDER BY label;
