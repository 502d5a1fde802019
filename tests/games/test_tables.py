import numpy as np
import pytest

from games.plumbing import activity
from games.plumbing.tables import stored_table


@pytest.fixture
def builds(tmp_path, monkeypatch):
    monkeypatch.setenv("PLYGROUND_CACHE", str(tmp_path))
    return []


def load(builds, version=1):
    def build(work):
        builds.append(activity.running == [work])
        return np.arange(5000)

    return stored_table("squares", version, "a table", build).tolist()


def test_a_table_is_built_once_for_each_version_and_announced(builds):
    assert load(builds) == load(builds) == load(builds, version=2) == list(range(5000))
    assert builds == [True, True]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:9000], lambda data: data[:9000] + b"\xff" + data[9001:]],
)
def test_a_damaged_table_is_built_again(builds, tmp_path, damage):
    load(builds)
    (path,) = tmp_path.glob("tables/*.npz")
    path.write_bytes(damage(path.read_bytes()))
    assert load(builds) == list(range(5000))
    assert len(builds) == 2
