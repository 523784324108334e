SELECT g, sum(x), count(*) FILTER (WHERE k > 1) FROM t GROUP BY 1
> STRING | BIGINT | BIGINT
> NULL | 50 | 0
> a | 50 | 2
> b | NULL | 1

SELECT k + 1 AS n, (k + 1) * 2, max(x) AS x FROM t GROUP BY n HAVING x > 10
> INT | INT | INT
> 3 | 6 | 20
> NULL | NULL | 50

SELECT g, k, count(*) FROM t GROUP BY ALL
> STRING | INT | BIGINT
> NULL | NULL | 1
> a | 1 | 1
> a | 2 | 2
> b | 3 | 1

SELECT count(*), max(x) FROM t WHERE k > 9
> BIGINT | INT
> 0 | NULL

SELECT 1 FROM t HAVING 1 = 1
> INT
> 1

SELECT g, k, sum(k), grouping(g), grouping_id() FROM t GROUP BY ROLLUP (g, k)
> STRING | INT | BIGINT | TINYINT | BIGINT
> NULL | NULL | 8 | 1 | 3
> NULL | NULL | NULL | 0 | 0
> NULL | NULL | NULL | 0 | 1
> a | 1 | 1 | 0 | 0
> a | 2 | 4 | 0 | 0
> a | NULL | 5 | 0 | 1
> b | 3 | 3 | 0 | 0
> b | NULL | 3 | 0 | 1

SELECT g, k, count(*) FROM t WHERE k > 1 GROUP BY g, k WITH CUBE HAVING grouping(k) = 1
> STRING | INT | BIGINT
> NULL | NULL | 3
> a | NULL | 2
> b | NULL | 1

SELECT g, k, count(*) FROM t WHERE k < 3 GROUP BY GROUPING SETS ((g, k), (g), g, ())
> STRING | INT | BIGINT
> NULL | NULL | 3
> a | 1 | 1
> a | 2 | 2
> a | NULL | 3
> a | NULL | 3

SELECT DISTINCT g, x > 10 FROM t
> STRING | BOOLEAN
> NULL | true
> a | false
> a | true
> b | NULL

SELECT k FROM t UNION SELECT y + 0.5 FROM u
> DECIMAL(12,1)
> 1.0
> 1.5
> 2.0
> 2.5
> 3.0
> 4.5
> 5.5
> NULL

SELECT k FROM t INTERSECT ALL SELECT k FROM u
> INT
> 2
> 2
> 3
> NULL

SELECT k FROM t EXCEPT ALL SELECT y FROM u
> INT
> 2
> 3

SELECT k FROM t MINUS SELECT k FROM u UNION ALL SELECT 2 INTERSECT SELECT k FROM t
> INT
> 1
> 2

SELECT k AS x, count(*) FROM t GROUP BY k HAVING x > 1
> INT | BIGINT
> 2 | 2
> 3 | 1

SELECT g, max(k) AS k FROM t GROUP BY g HAVING min(k) = 1
> STRING | INT
> a | 2

SELECT g, count(*) FROM t WHERE k > 9 GROUP BY ROLLUP (g)
> STRING | BIGINT

SELECT 'c', count(*) FROM t WHERE k > 9 GROUP BY 1
> STRING | BIGINT

SELECT 'c', count(*) FROM t WHERE k > 9 GROUP BY ALL
> STRING | BIGINT

SELECT count(*) FROM (SELECT max(k) FROM t)
> BIGINT
> 1

SELECT count(*), count(t.k, x) FROM t
> BIGINT | BIGINT
> 5 | 3

SELECT sum(10 / x) FILTER (WHERE x > 0) FROM VALUES (0), (5), (5), (2) AS v(x)
> DOUBLE
> 9.0

-- Spark differs: beside several DISTINCT aggregates, it computes the others' arguments for every row.
SELECT sum(10 / x) FILTER (WHERE x > 0), sum(DISTINCT 10 div x) FILTER (WHERE x > 0), count(DISTINCT 10 % x) FILTER (WHERE x > 1), max_by(10 div x, 1 / x) FILTER (WHERE x > 0), median(10 / x) FILTER (WHERE x > 0) FROM VALUES (0), (5), (5), (2) AS v(x)
> DOUBLE | BIGINT | BIGINT | BIGINT | DOUBLE
> 9.0 | 7 | 1 | 5 | 2.0

SELECT CAST(s AS DATE), count(*) FROM VALUES ('2026-1-2'), ('2026-01-02'), ('2026-01-01') AS v(s) GROUP BY CAST(s AS DATE)
ORDER BY CAST(s AS DATE) DESC
> DATE | BIGINT
> 2026-01-02 | 2
> 2026-01-01 | 1

SELECT a + b, grouping(b + a), count(*) FROM VALUES (1, 2), (2, 2) v(a, b) GROUP BY GROUPING SETS ((a + b), (b + a))
> INT | TINYINT | BIGINT
> 3 | 0 | 1
> 3 | 0 | 1
> 4 | 0 | 1
> 4 | 0 | 1

SELECT c * (b * a), b = a, grouping_id() FROM VALUES (1, 2, 3) v(a, b, c) GROUP BY ROLLUP (a * b * c, a = b)
> INT | BOOLEAN | BIGINT
> 6 | NULL | 1
> 6 | false | 0
> NULL | NULL | 3

SELECT a - b, b - a FROM VALUES (1, 2) v(a, b) GROUP BY GROUPING SETS ((a - b), (b - a))
> INT | INT
> -1 | NULL
> NULL | 1

SELECT count(*) FROM VALUES (1), (2) v(all) GROUP BY all
> BIGINT
> 1
> 1

SELECT a % 2 AS all, count(*) FROM VALUES (1), (2), (3) v(a) GROUP BY all
> INT | BIGINT
> 0 | 1
> 1 | 2

SELECT k AS all, x FROM t GROUP BY all
! the column x is neither grouped nor aggregated

SELECT named_struct('a', 1) AS s, s.a FROM VALUES (named_struct('a', 0)), (named_struct('a', 5)) v(s) GROUP BY s HAVING s.a > 0
> STRUCT<a: INT> | INT
> {1} | 5

SELECT a + 1 AS a FROM VALUES (1), (2) v(a) GROUP BY a + 1 HAVING a + 1 > 2
> INT
> 3

SELECT a.k FROM t a JOIN u b ON a.k = b.k GROUP BY a.k HAVING k > 2
> INT
> 3
