import pytest
from floods import Town


@pytest.fixture
def town(ok, db, url, tmp_path):
    return Town(ok, db, url, tmp_path)
