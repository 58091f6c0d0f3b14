import pytest


@pytest.fixture
def export(cli, project, tmp_path):
    def exported(name, *options, status=0):
        result = cli("export", project, "--to", tmp_path / name, *options, status=status)
        return tmp_path / name, result.output

    return exported
