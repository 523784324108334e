# For python/check, as VARVE_DBT_PYTHON. conda-forge has dbt for this Python only.
channels: [conda-forge]
dependencies: [python=3.10, dbt-core=1.11.7, dbt-adapters=1.22.9, pip, pyarrow, pytest, tqdm]
