import pytest

import varve


@pytest.fixture(scope="session")
def lake(tmp_path_factory):
    with varve.connect(tmp_path_factory.mktemp("the lake é")) as opened:
        yield opened
