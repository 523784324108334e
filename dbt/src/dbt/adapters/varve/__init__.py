"""The dbt adapter for Varve."""

from dbt.adapters.base import AdapterPlugin

from dbt.adapters.varve.connections import VarveCredentials
from dbt.adapters.varve.impl import VarveAdapter
from dbt.include.varve import PACKAGE_PATH

Plugin = AdapterPlugin(VarveAdapter, VarveCredentials, PACKAGE_PATH)  # type: ignore[arg-type]
