import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("OPINIONKIT_DATA"):
        pytest.skip("OPINIONKIT_DATA names no folder of corpora")
    return Path(os.environ["OPINIONKIT_DATA"])
