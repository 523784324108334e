SELECT k FROM t
ORDER BY x, k
> INT
> 3
> 1
> 2
> 2
> NULL

SELECT k, x AS y FROM t
ORDER BY y DESC, 1 NULLS LAST LIMIT 3 OFFSET 1
> INT | INT
> 2 | 20
> 2 | 20
> 1 | 10

SELECT g, k FROM t
ORDER BY ALL DESC NULLS FIRST
> STRING | INT
> NULL | NULL
> b | 3
> a | 2
> a | 2
> a | 1

SELECT g, sum(x) AS x FROM t GROUP BY g
ORDER BY count(*) DESC, x
> STRING | BIGINT
> a | 50
> b | NULL
> NULL | 50

SELECT DISTINCT k FROM t WHERE k > 1
ORDER BY -k LIMIT ALL
> INT
> 3
> 2

(SELECT k FROM t ORDER BY k DESC LIMIT 1) UNION ALL SELECT y FROM u
ORDER BY k
> INT
> NULL
> 1
> 2
> 3
> 4
> 5

SELECT * FROM (SELECT k FROM t ORDER BY k LIMIT 2) WHERE k > 0
> INT
> 1

SELECT -k AS k FROM t WHERE k > 0
ORDER BY k + 0
> INT
> -3
> -2
> -2
> -1

SELECT x AS k FROM t
ORDER BY t.k DESC, k
> INT
> NULL
> 20
> 20
> 10
> 50

SELECT a.k FROM t a JOIN u b ON a.k = b.k AND b.y = 1
ORDER BY k + 1, k
> INT
> 2
> 2

SELECT a FROM VALUES (1, 3), (2, 2), (3, 1) v(a, all)
ORDER BY all
> INT
> 3
> 2
> 1

SELECT a, -a AS all FROM VALUES (1), (2) v(a)
ORDER BY all
> INT | INT
> 2 | -2
> 1 | -1
