SELECT *, s.f, n.s.h, a[1], m['p'], struct(id, 2 AS two).two, s.* FROM n
> INT | ARRAY<INT> | MAP<STRING, INT> | STRUCT<f: INT, h: STRING> | INT | STRING | INT | INT | INT | INT | STRING
> 1 | [7, 8] | {p -> 1} | {1, x} | 1 | x | 8 | 1 | 2 | 1 | x
> 2 | NULL | NULL | NULL | NULL | NULL | NULL | NULL | 2 | NULL | NULL

SELECT id, explode(a) FROM n
> INT | INT
> 1 | 7
> 1 | 8

SELECT id, posexplode_outer(a) AS (p, v) FROM n
> INT | INT | INT
> 1 | 0 | 7
> 1 | 1 | 8
> 2 | NULL | NULL

SELECT id, key, value FROM n LATERAL VIEW OUTER explode(m) e
> INT | STRING | INT
> 1 | p | 1
> 2 | NULL | NULL

SELECT id, e.p, v FROM n LATERAL VIEW posexplode(a) e AS p, v WHERE v > 7
> INT | INT | INT
> 1 | 1 | 8

SELECT * FROM explode(array(1, 2))
> INT
> 1
> 2

WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 4) SELECT * FROM r
> INT
> 1
> 2
> 3
> 4

WITH RECURSIVE r AS (SELECT 1 AS k UNION ALL SELECT u.y FROM r JOIN u ON u.y = r.k + 1) SELECT count(*) FROM r a, r b
> BIGINT
> 4

WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT max(n) FROM r
! 100 rounds

SELECT id, v, w FROM n LATERAL VIEW explode(array(id, 5)) a AS v LATERAL VIEW explode_outer(n.a) b AS w
> INT | INT | INT
> 1 | 1 | 7
> 1 | 1 | 8
> 1 | 5 | 7
> 1 | 5 | 8
> 2 | 2 | NULL
> 2 | 5 | NULL

SELECT id, col FROM n, LATERAL explode(a)
> INT | INT
> 1 | 7
> 1 | 8

SELECT explode(collect_list(y)) FROM u
> INT
> 1
> 2
> 4
> 5
