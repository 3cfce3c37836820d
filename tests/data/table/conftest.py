import pytest

from alstudy.data.table.reader import read_table
from alstudy.errors import StudyError


@pytest.fixture
def read(tmp_path):
    """Read a file with this content, text or bytes."""

    def read(content, name="data.csv", **options):
        file = tmp_path / name
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path=str(file), **options)

    return read


@pytest.fixture
def refusal(read):
    """The message for such a file, which must be one line that names it."""

    def refusal(content, name="data.csv", **options):
        with pytest.raises(StudyError) as caught:
            read(content, name, **options)
        (message,) = str(caught.value).splitlines()
        assert f"{name}: " in message
        return message

    return refusal
