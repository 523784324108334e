"""A history and a view from PySpark: python loans.py JAR EXTRACTS LAKE"""
import sys

from pyspark.sql import SparkSession

jar, extracts, folder = sys.argv[1:]
# A notebook has its session already, and gets the jar as a library of its cluster.
spark = SparkSession.builder.config("spark.jars", jar).getOrCreate()

lake = spark._jvm.io.varve.spark.SparkLake.open(spark._jsparkSession, folder)
try:
    lake.sql(f"CREATE HISTORY IF NOT EXISTS loans FROM SNAPSHOTS FILES '{extracts}' KEY (loan_id)")
    lake.sql("""
        CREATE OR REPLACE MATERIALIZED VIEW open_loans AS
        SELECT branch, count(*) AS loans FROM loans WHERE isactive GROUP BY branch""")
    lake.sql("REFRESH MATERIALIZED VIEW open_loans")
    for row in lake.sql("SELECT * FROM open_loans ORDER BY branch"):
        print(row.get("branch"), row.get("loans"))
finally:
    lake.close()
