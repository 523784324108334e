# For python/check, as VARVE_PYTHON: micromamba create -p DIR -f python/environment.yml
channels: [conda-forge]
dependencies: [python=3.12, deltalake, hatchling, mypy, pandas, pip, polars, pyarrow, pytest, ruff, tqdm]
