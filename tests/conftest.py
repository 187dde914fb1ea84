import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("PGMDSL_EXAMPLES", 100)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """The folder of public models; tests that need it are skipped without it."""
    folder = os.environ.get("PGMDSL_CORPUS")
    if not folder:
        pytest.skip("PGMDSL_CORPUS is not set")
    return Path(folder)
