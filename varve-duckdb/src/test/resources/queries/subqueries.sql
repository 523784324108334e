SELECT k FROM t WHERE k IN (SELECT k FROM u)
> INT
> 2
> 2
> 3

SELECT k FROM t WHERE k NOT IN (SELECT k FROM u)
> INT

SELECT k FROM t WHERE k NOT IN (SELECT k FROM u WHERE y < 5)
> INT
> 1
> 3

SELECT k FROM t WHERE k NOT IN (SELECT k FROM u WHERE y > 9)
> INT
> 1
> 2
> 2
> 3
> NULL

SELECT k, y FROM u WHERE (k, y) NOT IN (SELECT k, x DIV 10 FROM t)
> INT | INT
> 2 | 1
> 4 | 4

SELECT k FROM t WHERE x NOT IN (SELECT y * 10 FROM u WHERE u.k = t.k)
> INT
> 1
> NULL

-- Spark differs: its IN of a subquery is never NULL in a select list.
SELECT k, k IN (SELECT k FROM u WHERE y < 5), EXISTS (SELECT * FROM u WHERE u.k > t.k + 1) FROM t
> INT | BOOLEAN | BOOLEAN
> 1 | false | true
> 2 | true | true
> 2 | true | true
> 3 | false | false
> NULL | NULL | false

SELECT k FROM t WHERE x = 10 OR NOT EXISTS (SELECT 1 FROM u WHERE u.k = t.k AND y > 0)
> INT
> 1
> 3
> NULL

SELECT k, (SELECT count(*) + 1 FROM u WHERE u.k = t.k), (SELECT max(y) FROM u WHERE u.k < t.k), (SELECT min(y) FROM u) FROM t
> INT | BIGINT | INT | INT
> 1 | 1 | NULL | 1
> 2 | 3 | NULL | 1
> 2 | 3 | NULL | 1
> 3 | 2 | 2 | 1
> NULL | 1 | NULL | 1

SELECT k, (SELECT count(*) FROM u WHERE u.k = t.k HAVING count(*) < 2) FROM t
> INT | BIGINT
> 1 | 0
> 2 | NULL
> 2 | NULL
> 3 | 1
> NULL | 0

SELECT k, (SELECT x FROM t WHERE t.k = u.k AND x <> 20) FROM u
> INT | INT
> 2 | NULL
> 2 | NULL
> 3 | NULL
> 4 | NULL
> NULL | NULL

SELECT k, (SELECT y FROM u WHERE u.k = t.k) FROM t
! more than one row

SELECT k, (SELECT max(r) FROM (SELECT row_number() OVER (ORDER BY y) AS r FROM u WHERE u.k = t.k)) FROM t
> INT | INT
> 1 | NULL
> 2 | 2
> 2 | 2
> 3 | 1
> NULL | NULL

SELECT k, (SELECT sum(y) FROM (SELECT y FROM u WHERE u.k = t.k UNION ALL SELECT y FROM u WHERE u.y = t.k)) FROM t
> INT | BIGINT
> 1 | 1
> 2 | 5
> 2 | 5
> 3 | NULL
> NULL | NULL

SELECT k FROM t GROUP BY k HAVING count(*) = (SELECT count(*) FROM u WHERE u.k = t.k)
> INT
> 2
> 3

SELECT g FROM t GROUP BY g HAVING EXISTS (SELECT 1 FROM u WHERE u.y = max(t.k))
> STRING
> a

-- Spark refuses this.
SELECT k FROM t WHERE EXISTS (SELECT 1 FROM u WHERE u.k = t.k AND EXISTS (SELECT 1 FROM t z WHERE z.k = u.y AND z.x < t.x))
> INT
> 2
> 2

-- Spark refuses this.
SELECT k, (SELECT count(*) FROM (SELECT y FROM u WHERE u.k = t.k) a FULL JOIN (SELECT y FROM u WHERE y > t.k) b ON a.y = b.y AND t.x > 0) FROM t WHERE k < 3
> INT | BIGINT
> 1 | 3
> 2 | 4
> 2 | 4

SELECT k FROM t WHERE EXISTS (SELECT count(*) FROM u WHERE u.k = t.k)
> INT
> 1
> 2
> 2
> 3
> NULL

SELECT k, (SELECT y FROM u WHERE u.k = t.k ORDER BY y DESC LIMIT 1), (SELECT x + 1) FROM t
> INT | INT | INT
> 1 | NULL | 11
> 2 | 2 | 21
> 2 | 2 | 21
> 3 | NULL | NULL
> NULL | NULL | 51

SELECT g, sum((SELECT count(*) FROM u WHERE u.k = t.k)) FROM t GROUP BY g
> STRING | BIGINT
> NULL | 0
> a | 4
> b | 1

WITH w AS (SELECT k, max(y) AS m FROM u GROUP BY k) SELECT k FROM w WHERE m = (SELECT max(m) FROM w) OR k IN ((SELECT min(k) FROM w), 3)
> INT
> 2
> 3
> NULL
