SELECT k, row_number() OVER w, rank() OVER w, dense_rank() OVER w, ntile(2) OVER w, percent_rank() OVER w, cume_dist() OVER w FROM t WINDOW w AS (ORDER BY k)
> INT | INT | INT | INT | INT | DOUBLE | DOUBLE
> 1 | 2 | 2 | 2 | 1 | 0.25 | 0.4
> 2 | 3 | 3 | 3 | 1 | 0.5 | 0.8
> 2 | 4 | 3 | 3 | 2 | 0.5 | 0.8
> 3 | 5 | 5 | 4 | 2 | 1.0 | 1.0
> NULL | 1 | 1 | 1 | 1 | 0.0 | 0.2

SELECT y, lag(y) OVER (ORDER BY y), lead(y, 2, -1) OVER (ORDER BY y), lag(k) IGNORE NULLS OVER (ORDER BY y DESC) FROM u
> INT | INT | INT | INT
> 1 | NULL | 4 | 2
> 2 | 1 | 5 | 4
> 4 | 2 | -1 | NULL
> 5 | 4 | -1 | NULL
> NULL | NULL | 2 | 2

SELECT k, sum(x) OVER (PARTITION BY g), sum(x) OVER (ORDER BY k), avg(k) OVER () FROM t
> INT | BIGINT | BIGINT | DOUBLE
> 1 | 50 | 60 | 2.0
> 2 | 50 | 100 | 2.0
> 2 | 50 | 100 | 2.0
> 3 | NULL | 100 | 2.0
> NULL | 50 | 50 | 2.0

SELECT y, count(*) OVER (ORDER BY y ROWS BETWEEN 1 PRECEDING AND 2 FOLLOWING), sum(y) OVER (ORDER BY y DESC RANGE 1 PRECEDING) FROM u
> INT | BIGINT | BIGINT
> 1 | 4 | 3
> 2 | 4 | 2
> 4 | 3 | 9
> 5 | 2 | 5
> NULL | 3 | NULL

SELECT y, first(y, TRUE) OVER w, last_value(k) IGNORE NULLS OVER w, nth_value(y, 2) OVER w FROM u WINDOW w AS (ORDER BY y ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
> INT | INT | INT | INT
> 1 | 1 | 4 | 1
> 2 | 1 | 4 | 1
> 4 | 1 | 4 | 1
> 5 | 1 | 4 | 1
> NULL | 1 | 4 | 1

SELECT date, sum(value) OVER (ORDER BY date RANGE BETWEEN INTERVAL 2 DAYS PRECEDING AND CURRENT ROW) FROM d
> DATE | DECIMAL(13,2)
> 2026-01-31 | 1.50
> 2026-02-01 | 3.75
> 2026-02-04 | 4.00

SELECT g, sum(sum(x)) OVER (ORDER BY g) FROM t GROUP BY g
> STRING | BIGINT
> NULL | 50
> a | 100
> b | 100

SELECT * FROM (SELECT k, g, count(*) OVER (PARTITION BY g) FROM t) WHERE k = 1 AND g = 'a'
> INT | STRING | BIGINT
> 1 | a | 3

-- Spark refuses this.
SELECT k, y, count(*) OVER () FROM u QUALIFY row_number() OVER (PARTITION BY k ORDER BY y DESC) = 1 AND k < 3
> INT | INT | BIGINT
> 2 | 2 | 5

SELECT y, lag(y, -1) OVER (ORDER BY y), lag(y, 0) OVER (ORDER BY y), sum(y) OVER (ORDER BY y ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING), collect_list(y) OVER (ORDER BY y ROWS 1 PRECEDING) FROM u
> INT | INT | INT | BIGINT | ARRAY<INT>
> 1 | 2 | 1 | NULL | [1]
> 2 | 4 | 2 | 1 | [1, 2]
> 4 | 5 | 4 | 3 | [2, 4]
> 5 | NULL | 5 | 6 | [4, 5]
> NULL | 1 | NULL | NULL | []

SELECT ts, row_number() OVER (PARTITION BY CAST(k AS INT) ORDER BY CAST(ts AS TIMESTAMP) DESC) FROM VALUES ('1', '2026-01-01 10:00:00'), ('01', '2026-1-2'), ('2', '2026-01-01') AS v(k, ts)
> STRING | INT
> 2026-01-01 10:00:00 | 2
> 2026-01-01 | 1
> 2026-1-2 | 1

SELECT y, sum(10 div y) OVER (ORDER BY 20 div y RANGE BETWEEN 5 PRECEDING AND CURRENT ROW), lag(20 div y) OVER (PARTITION BY y % 2 ORDER BY 1 / y), count(*) OVER (PARTITION BY rand() < 2) FROM u WHERE y > 0
> INT | BIGINT | BIGINT | BIGINT
> 1 | 10 | 4 | 4
> 2 | 7 | 5 | 4
> 4 | 4 | NULL | 4
> 5 | 2 | NULL | 4

-- Spark refuses this.
SELECT x, sum(10 div x) FILTER (WHERE x > 0) OVER w, count(10 / x) FILTER (WHERE x > 0) OVER w, first(10 div x) FILTER (WHERE x > 0) OVER w, last(nullif(10 div x, 2)) FILTER (WHERE x > 0) OVER w FROM VALUES (0), (2), (5) AS v(x) WINDOW w AS (ORDER BY x)
> INT | BIGINT | BIGINT | BIGINT | BIGINT
> 0 | NULL | 0 | NULL | NULL
> 2 | 5 | 1 | 5 | 5
> 5 | 7 | 2 | 5 | NULL
