-- Publish F before P advances: the other order could strand source versions.
INSERT OVERWRITE f SELECT * FROM versions;
UPDATE p SET processed_through = upper_bound, batch_id = batch_id + 1;
REFRESH MATERIALIZED LAKE VIEW versions;
