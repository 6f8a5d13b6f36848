import pytest

from dmref import read_counts


@pytest.fixture(scope="session")
def save(tmp_path_factory):
    """Write text or bytes to a file, always the same one for a name, and return its path."""
    folder = tmp_path_factory.mktemp("files")

    def write(content, name="counts.txt"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    return write


@pytest.fixture(scope="session")
def read(save):
    return lambda content, **options: read_counts(save(content), **options)
