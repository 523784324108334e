SELECT k,
  vaule FROM t, d
! line 2, column 3: there is no column vaule
! did you mean value?

SELECT * FROM tt
! line 1, column 15: there is no table tt
! did you mean t?

SELECT uper(g) FROM t
! did you mean upper?

SELECT k FROM t, u
! the column k is ambiguous

SELECT x FROM t GROUP BY g
! the column x is neither grouped nor aggregated

SELECT k FROM t WHERE sum(x) > 1
! column 23: sum is not allowed here

SELECT k FROM t WHERE rank() OVER (ORDER BY k) = 1
! rank is not allowed here

SELECT k FROM t WHERE k
! must be BOOLEAN

SELECT y FROM t LEFT SEMI JOIN u ON t.k = u.k
! there is no column y

SELECT DISTINCT k FROM t ORDER BY x
! SELECT DISTINCT leaves out

SELECT k FROM t UNION SELECT k, y FROM u
! rows of 1 and of 2 columns

SELECT (SELECT * FROM u)
! gives 2 columns

SELECT k FROM t WHERE k = = 1
! column 27: syntax error at =

-- Spark differs: it takes WHERE for an alias of t.
SELECT k FROM t WHERE
! ends too early

SELECT 300Y
! not a number that its type can hold

SELECT CAST(1 AS NUMBER)
! column 18: there is no type NUMBER

SELECT * FROM t TABLESAMPLE (1 PERCENT)
! TABLESAMPLE is not supported

SELECT g COLLATE UTF8_LCASE FROM t
! COLLATE is not supported

SELECT k, FROM t
! column 11: the keyword FROM stands where a name belongs

SELECT * FROM my-table
! column 15: a name with a hyphen needs backticks

SELECT a.k, b.k FROM t a, t b ORDER BY k
! the column k is ambiguous
