SELECT * FROM t, u WHERE t.k = u.k AND y > 1
> INT | INT | STRING | INT | INT
> 2 | 20 | a | 2 | 2
> 2 | 20 | a | 2 | 2

SELECT * FROM t LEFT JOIN u ON t.k = u.k AND y > 1 AND x > 10 WHERE y IS NULL
> INT | INT | STRING | INT | INT
> 1 | 10 | a | NULL | NULL
> 3 | NULL | b | NULL | NULL
> NULL | 50 | NULL | NULL | NULL

SELECT * FROM t RIGHT OUTER JOIN u USING (k)
> INT | INT | STRING | INT
> 2 | 20 | a | 1
> 2 | 20 | a | 1
> 2 | 20 | a | 2
> 2 | 20 | a | 2
> 3 | NULL | b | NULL
> 4 | NULL | NULL | 4
> NULL | NULL | NULL | 5

SELECT *, t.k, u.k FROM t FULL JOIN u USING (k) WHERE k > 2
> INT | INT | STRING | INT | INT | INT
> 3 | NULL | b | NULL | 3 | 3
> 4 | NULL | NULL | 4 | NULL | 4

SELECT * FROM t NATURAL JOIN u
> INT | INT | STRING | INT
> 2 | 20 | a | 1
> 2 | 20 | a | 1
> 2 | 20 | a | 2
> 2 | 20 | a | 2
> 3 | NULL | b | NULL

SELECT * FROM t LEFT SEMI JOIN u ON t.k = u.k
> INT | INT | STRING
> 2 | 20 | a
> 2 | 20 | a
> 3 | NULL | b

SELECT * FROM t ANTI JOIN u USING (k)
> INT | INT | STRING
> 1 | 10 | a
> NULL | 50 | NULL

SELECT count(*) FROM t CROSS JOIN u, d
> BIGINT
> 75

SELECT a.k, y, b.x FROM t a LEFT JOIN (u JOIN t b ON u.y = b.k) ON a.k = u.k
> INT | INT | INT
> 1 | NULL | NULL
> 2 | 1 | 10
> 2 | 1 | 10
> 2 | 2 | 20
> 2 | 2 | 20
> 2 | 2 | 20
> 2 | 2 | 20
> 3 | NULL | NULL
> NULL | NULL | NULL

SELECT t.k, y FROM t LEFT JOIN u ON t.k = u.k AND y IN (SELECT k FROM t WHERE x > 10)
> INT | INT
> 1 | NULL
> 2 | 2
> 2 | 2
> 3 | NULL
> NULL | NULL

SELECT k, z FROM t, LATERAL (SELECT y + x AS z FROM u WHERE u.k = t.k)
> INT | INT
> 2 | 21
> 2 | 21
> 2 | 22
> 2 | 22
> 3 | NULL

SELECT k, z FROM t LEFT JOIN LATERAL (SELECT y AS z FROM u WHERE u.k = t.k ORDER BY y DESC LIMIT 1) l ON z > 0
> INT | INT
> 1 | NULL
> 2 | 2
> 2 | 2
> 3 | NULL
> NULL | NULL

SELECT count(*) FROM d, t RIGHT JOIN u ON t.k = u.k
> BIGINT
> 17

SELECT * FROM t FULL JOIN u ON t.k > u.k + 0 AND y = 1 WHERE coalesce(x, y) IS NULL OR y = 4
> INT | INT | STRING | INT | INT
> NULL | NULL | NULL | 3 | NULL
> NULL | NULL | NULL | 4 | 4

SELECT * FROM t a FULL JOIN u b USING (k) FULL JOIN u c USING (k) WHERE k > 2
> INT | INT | STRING | INT | INT
> 3 | NULL | b | NULL | NULL
> 4 | NULL | NULL | 4 | 4

SELECT k, c FROM t LEFT JOIN (SELECT k, 1 AS c FROM u WHERE y > 1) v USING (k)
> INT | INT
> 1 | NULL
> 2 | 1
> 2 | 1
> 3 | NULL
> NULL | NULL

SELECT a, b FROM VALUES ('2026-1-2'), ('2026-01-03') AS l(a) FULL JOIN VALUES ('2026-01-02'), ('2026-01-04') AS r(b) ON CAST(a AS TIMESTAMP) = CAST(b AS TIMESTAMP)
> STRING | STRING
> 2026-01-03 | NULL
> 2026-1-2 | 2026-01-02
> NULL | 2026-01-04
