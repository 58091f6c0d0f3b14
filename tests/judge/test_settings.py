import pytest

from mtassay.core.errors import InputError
from mtassay.project.settings import read_settings


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('model = "forrest"', "nearest known one is 'forest'"),
        ("smote = true", "fixed pair"),
        ('without = ["cmt"]', "word_sets"),
        ('name = "default"\npca = true', "two experiments"),
        ('model = "bleu"\npca = true', "not trained"),
    ],
)
def test_a_senseless_experiment_is_refused(write_files, tmp_path, entry, message):
    with pytest.raises(InputError, match=message):
        read_settings(write_files(tmp_path, {"mtassay.toml": f"[[judge.experiments]]\n{entry}"}))
