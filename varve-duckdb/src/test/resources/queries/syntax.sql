SELECT 1, 1L, 1S, 1Y, 1.50, 1e0, 1.5F, 2BD, 0.05, 3000000000, -2147483648, 12345678901234567890, X'0aF', TRUE
> INT | BIGINT | SMALLINT | TINYINT | DECIMAL(3,2) | DOUBLE | FLOAT | DECIMAL(1,0) | DECIMAL(2,2) | BIGINT | INT | DECIMAL(20,0) | BINARY | BOOLEAN
> 1 | 1 | 1 | 1 | 1.50 | 1.0 | 1.5 | 2 | 0.05 | 3000000000 | -2147483648 | 12345678901234567890 | 00af | true

SELECT "double", 'it\'s', 'a\\b', 'one' 'two', r'\n', 'naïve 湖', length('a\tb')
> STRING | STRING | STRING | STRING | STRING | STRING | INT
> double | it's | a\b | onetwo | \n | naïve 湖 | 3

-- Text of different lengths is not padded.
SELECT concat(CASE WHEN k = 1 THEN 'a' ELSE 'long' END, '|') FROM t WHERE k < 3
> STRING
> a|
> long|
> long|

SELECT 7 / 2, 7 DIV 2, 7 % 2, 2 * 7 DIV 2 * 3, 1 == 1, 1 != 1, NULL <=> NULL, !(1 = 2), 1 + 2 || 'x'
> DOUBLE | BIGINT | INT | BIGINT | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | STRING
> 3.5 | 3 | 1 | 21 | true | false | true | true | 3x

SELECT 1 | 2 & 3 + 4, 6 ^ 3 | 8, ~1, 1 << 2 + 1, 5 & -2 = 4, (1 | 2) * 2, - - 3
> INT | INT | INT | INT | BOOLEAN | INT | INT
> 3 | 13 | -2 | 8 | true | 6 | 3

SELECT CAST(2.567 AS DECIMAL(5,2)), CAST(2.7 AS INT), '12'::INT + 1, try_cast('x' AS INT), CAST(1 AS STRING)
> DECIMAL(5,2) | INT | INT | INT | STRING
> 2.57 | 2 | 13 | NULL | 1

SELECT avg(k), sum(k), count(*), count(k), count(DISTINCT k), count(ALL k) FROM t
> DOUBLE | BIGINT | BIGINT | BIGINT | BIGINT | BIGINT
> 2.0 | 8 | 5 | 4 | 3 | 4

SELECT value AS year, date AS user, 1 count, 2 AS position, 3 first, 4 AS `a b`, 5 AS end, 6 rows FROM d
> DECIMAL(3,2) | DATE | INT | INT | INT | INT | INT | INT
> 1.50 | 2026-01-31 | 1 | 2 | 3 | 4 | 5 | 6
> 2.25 | 2026-02-01 | 1 | 2 | 3 | 4 | 5 | 6
> 4.00 | 2026-02-04 | 1 | 2 | 3 | 4 | 5 | 6

SELECT k, k BETWEEN 2 AND 3, k NOT IN (1, NULL), k IS DISTINCT FROM 2, (k = 1) IS NOT TRUE, CASE k WHEN 1 THEN 'x' END FROM t
> INT | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | STRING
> 1 | false | false | true | false | x
> 2 | true | NULL | false | true | NULL
> 2 | true | NULL | false | true | NULL
> 3 | true | NULL | true | true | NULL
> NULL | NULL | NULL | true | true | NULL

SELECT g LIKE 'a%', g NOT ILIKE 'A', g RLIKE '^b', g LIKE ANY ('x', 'b'), 'a%' LIKE 'a!%' ESCAPE '!' FROM t
> BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN
> NULL | NULL | NULL | NULL | true
> false | true | true | true | true
> true | false | false | false | true
> true | false | false | false | true
> true | false | false | false | true

SELECT substring('varve' FROM 2 FOR 3), position('r' IN 'varve'), trim(LEADING 'x' FROM 'xax'), trim(BOTH 'x' FROM 'xax'), trim(TRAILING FROM 'a ')
> STRING | INT | STRING | STRING | STRING
> arv | 3 | ax | a | a

SELECT date + INTERVAL 1 MONTH, date - INTERVAL '2' DAY, INTERVAL '1 year 1 month' + date, extract(YEAR FROM date), timestampdiff(DAY, date, DATE '2026-03-01') FROM d
> DATE | DATE | DATE | INT | BIGINT
> 2026-02-28 | 2026-01-29 | 2027-02-28 | 2026 | 29
> 2026-03-01 | 2026-01-30 | 2027-03-01 | 2026 | 28
> 2026-03-04 | 2026-02-02 | 2027-03-04 | 2026 | 25

SELECT * EXCEPT (x, t.g), k + 1 AS next, next * 2 FROM t
> INT | INT | INT
> 1 | 2 | 4
> 2 | 3 | 6
> 2 | 3 | 6
> 3 | 4 | 8
> NULL | NULL | NULL

WITH a (n) AS (SELECT k FROM t), b AS (SELECT n + 1 AS n FROM a) SELECT * FROM a JOIN b USING (n)
> INT
> 2
> 2
> 3
> 3

TABLE u
> INT | INT
> 2 | 1
> 2 | 2
> 3 | NULL
> 4 | 4
> NULL | 5

VALUES (1, 'a'), (2.5, NULL), (1 + 1, 'c')
> DECIMAL(11,1) | STRING
> 1.0 | a
> 2.0 | c
> 2.5 | NULL

SELECT * FROM VALUES 1, 2 v(a), range(2, 9, 3)
> INT | BIGINT
> 1 | 2
> 1 | 5
> 1 | 8
> 2 | 2
> 2 | 5
> 2 | 8

SELECT (1), ((k)) + (2), (NULL) IS NULL, (k, x) IN ((1, 10), (2, 21)), -k::STRING::INT FROM t WHERE (k) < (3)
> INT | INT | BOOLEAN | BOOLEAN | INT
> 1 | 3 | true | true | -1
> 1 | 4 | true | false | -2
> 1 | 4 | true | false | -2

SELECT left, values, offset, filter, window, interval, range, table FROM VALUES (1, 2, 3, 4, 5, 6, 7, 8) AS v(left, values, offset, filter, window, interval, range, table)
> INT | INT | INT | INT | INT | INT | INT | INT
> 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8

SELECT coalesce(k, 0.5), nullif(k, 2), if(k > 1, 'x', NULL) FROM t
> DECIMAL(11,1) | INT | STRING
> 0.5 | NULL | NULL
> 1.0 | 1 | NULL
> 2.0 | NULL | x
> 2.0 | NULL | x
> 3.0 | 3 | x

SELECT date + k * INTERVAL 1 DAY, date + INTERVAL 1 DAY 2 HOURS FROM d, t WHERE k = 3
> TIMESTAMP | TIMESTAMP
> 2026-02-03 00:00:00 | 2026-02-01 02:00:00
> 2026-02-04 00:00:00 | 2026-02-02 02:00:00
> 2026-02-07 00:00:00 | 2026-02-05 02:00:00

SELECT k = 1 IN (TRUE), k > 1 BETWEEN FALSE AND TRUE, k !> 1, k NOT IN (1) FROM t WHERE k = 1
> BOOLEAN | BOOLEAN | BOOLEAN | BOOLEAN
> true | true | true | false

SELECT date + NULL, NULL + date, CAST(date AS TIMESTAMP) + NULL, NULL + CAST(date AS TIMESTAMP_NTZ) FROM d WHERE value = 4
> TIMESTAMP | TIMESTAMP | TIMESTAMP | TIMESTAMP_NTZ
> NULL | NULL | NULL | NULL

SELECT CAST(NULL AS ARRAY<ARRAY<INT>>) IS NULL, 8 >> 1, struct(1 a, 2 AS b).b, (3 AS c, 4).c
> BOOLEAN | INT | INT | INT
> true | 4 | 2 | 3

SELECT v.from, v.select FROM VALUES (1, 2) v(from, select)
> INT | INT
> 1 | 2

-- Spark differs: it takes these keywords for names.
SELECT k, k IN (SELECT -1), k IN (VALUES (1), (2)) FROM (SELECT k, k = 1 AS first FROM t) WHERE (first)
> INT | BOOLEAN | BOOLEAN
> 1 | false | true

-- Spark differs: it reads w - y as one name, and | limit as a pipe.
SELECT max(y) OVER w - y, y | limit FROM (SELECT y, 4 AS limit FROM u WHERE k = 2) WINDOW w AS ()
> INT | INT
> 0 | 6
> 1 | 5
