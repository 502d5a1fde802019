import pytest

from games import formats


@pytest.fixture
def read(tmp_path):
    """Read text or bytes as a file, whose name gives no hint of its format by default."""

    def records(contents, name="games", game=None, encoding=None):
        file = tmp_path / name
        file.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return list(formats.read(file, game, encoding))

    return records
