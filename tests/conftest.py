from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Every run tries the same examples. There is no deadline, as a first call may compile a kernel.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of others' data (Aralia, the authors' tables), which is not ours to ship."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs outside data in ../shared/data, which is not part of the repository")
    return folder
