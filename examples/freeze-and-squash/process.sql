-- Fix the upper bound, and then bring the four views up to it.
UPDATE p SET upper_bound = (SELECT max(snapshot_version) FROM s);
REFRESH MATERIALIZED LAKE VIEW versions;
