import pytest

from mtassay.core.errors import InputError

SETTINGS = '[scoring]\nmetrics = ["chrf"]\n[analysis]\n'


@pytest.fixture
def project_of(tmp_path, write_files):
    def write(files, analysis=""):
        def path(name):
            folder = "" if name == "source" else "references/" if "ref" in name else "engines/"
            return f"corpora/c.de-en/{folder}{name}.txt"

        named = {path(name): lines for name, lines in files.items()}
        return write_files(tmp_path, named | {"mtassay.toml": SETTINGS + analysis})

    return write


def leaderboard(frame_of, project):
    return frame_of(project, "standings").query("verdict").set_index("system")


def test_an_engine_does_not_win_through_its_own_reference(project_of, files, frame_of):
    files["ref"] = [*files["b"][:60], *files["ref"][60:]]
    project = project_of(files)
    board = leaderboard(frame_of, project)
    assert board["rank"].isna().to_dict() == {"a": False, "c": False, "b": True}
    assert board["own_reference"]["b"]
    assert board["note"]["b"].startswith("not ranked: it equals the reference ref on")
    assert frame_of(project, "comparisons")[["system_a", "system_b"]].values.tolist() == [
        ["a", "c"]
    ]
    assert leaderboard(frame_of, project_of(files, 'trusted = ["b"]'))["rank"]["b"] == 1


def test_a_sound_reference_becomes_the_primary_one(project_of, files, translate, frame_of):
    files |= {"ref": files["b"], "ref2": translate(7)}
    project = project_of(files)
    board = leaderboard(frame_of, project)
    assert set(board["reference"]) == {"ref2"}
    assert board["rank"].notna().all()
    assert set(frame_of(project, "standings").query("own_reference")["reference"]) == {"ref", "all"}
    board = leaderboard(frame_of, project_of(files, 'reference = "ref"'))
    assert board.index[board["rank"].isna()].tolist() == ["b"]


def test_a_shifted_version_is_not_ranked_but_still_fails_the_gate(project_of, files, frame_of):
    files |= {"a@1": (old := files.pop("a")), "a@2": [*old[:120], *old[121:], "The end."]}
    project = project_of(files)
    board = leaderboard(frame_of, project)
    assert board["note"]["a@2"] == (
        "not ranked: it is out of line from line 121: its lines 121 to 149 match lines 122 to 150 "
        "of ref"
    )
    assert frame_of(project, "gate_verdicts").query("not passed")["system"].tolist() == ["a@2"]


@pytest.mark.parametrize("first", [0, 1], ids=["copy", "shifted"])
def test_the_answer_says_why_its_only_engine_is_not_ranked(project_of, files, frame_of, first):
    output = [*files["ref"][first:], *["The end."] * first]
    project = project_of({"source": files["source"], "ref": files["ref"], "a": output})
    answer = frame_of(project, "answers").set_index("corpus").loc["c.de-en"]
    assert answer["headline"] == "No engine can be ranked."
    assert answer["caveats"].startswith("a is not ranked: it is ")


def test_swapped_files_set_the_corpus_aside(project_of, files, frame_of):
    project = project_of(files | {"source": files["ref"], "ref": files["source"]})
    with pytest.raises(InputError, match=r"ref.txt, line 1: .* swapped"):
        frame_of(project, "standings")


def test_the_demo_is_sound(demo, sql):
    assert sql(demo, "FROM input_faults").empty
