import pytest

from keepaway.cli.commands import dispatch


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def call(line, status=0):
        assert dispatch(line.split()) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return call
