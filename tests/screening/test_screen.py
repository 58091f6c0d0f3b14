import pytest

from mtassay.core.errors import InputError

ENGLISH = ["The ferry left the port at dawn.", "We have not seen it since then.", "It is late."] * 3
GERMAN = ["Die Fähre verließ den Hafen.", "Wir haben sie nicht mehr gesehen.", "Es ist spät."] * 3


def lose(lines, line, count=1):
    return [*lines[: line - 1], *lines[line - 1 + count :], *["The end."] * count]


def add(lines, line):
    return [*lines[: line - 1], "A note.", *lines[line - 1 : -1]]


def test_sound_and_merely_bad_outputs_are_left_alone(screened, files, translate):
    cut = [line[: len(line) // 3] for line in files["a"]]
    outage = [*files["b"][:60], *["Error 503"] * 50, *files["b"][110:]]
    bad = {"poor": translate(9, errors=0.6), "cut": cut, "outage": outage, "copy": files["source"]}
    assert screened(files | bad | {"empty": [""] * 150, "absent": [None] * 150}) == []


@pytest.mark.parametrize("count", [1, 2, 3, 20])
def test_tiny_and_repetitive_corpora_are_sound(screened, files, count):
    assert screened({name: lines[:count] for name, lines in files.items()}) == []
    assert screened({name: lines[:count] * 30 for name, lines in files.items()}) == []


@pytest.mark.parametrize(
    ("damage", "line"),
    [
        (lambda lines: lose(lines, 121), 121),
        (lambda lines: lose(lines, 1), 1),
        (lambda lines: add(lines, 1), 1),
        (lambda lines: add(lines, 77), 77),
        (lambda lines: lose(lines, 40, count=17), 40),
        (lambda lines: add(lose(lines, 30), 60), 30),
        (lambda lines: lose(lose(lines, 100), 20), 20),
    ],
)
def test_a_shifted_output_is_named_with_its_line(screened, files, damage, line):
    assert screened(files | {"b": damage(files["b"])}) == [("shifted", "b", line)]


def test_a_shift_shows_against_the_source_alone(screened, files):
    ((kind, system, line),) = screened({"source": files["source"], "a": lose(files["a"], 90)})
    assert (kind, system, line) == ("shifted", "a", pytest.approx(90, abs=2))


def test_the_source_outweighs_a_majority_of_shifted_outputs(screened, files):
    shifted = {name: lose(files[name], 50) for name in "abc"}
    assert screened(files | shifted) == [("shifted", name, 50) for name in "abc"]


@pytest.mark.parametrize("engines", ["a", "abc"])
@pytest.mark.parametrize("name", ["ref", "source"])
def test_a_shifted_reference_or_source_is_an_error(screened, files, name, engines):
    files = {each: files[each] for each in ("source", "ref", *engines)}
    with pytest.raises(InputError, match=rf"^{name}.txt, line (69|70|71): is out of line"):
        screened(files | {name: lose(files[name], 70)})


@pytest.mark.parametrize("name", ["ref", "b"])
def test_a_file_swapped_with_the_source_is_an_error(screened, files, name):
    with pytest.raises(InputError, match=rf"^{name}.txt, line 1: .* swapped"):
        screened(files | {"source": files[name], name: files["source"]})


def test_the_languages_tell_a_swap_from_an_untranslated_output(screened):
    assert screened({"source": ENGLISH, "ref": GERMAN, "a": ENGLISH}, "en-de") == []
    for others in {}, {"a": GERMAN}:
        with pytest.raises(InputError, match="is in en and the source in de"):
            screened({"source": GERMAN, "ref": ENGLISH, **others}, "en-de")


def test_a_text_in_another_order_or_language_is_unrelated(screened, files, translate):
    assert screened(files | {"c": sorted(files["c"])}) == [("unrelated", "c", 1)]
    with pytest.raises(InputError, match=r"^ref.txt, line 1: has next to nothing in common"):
        screened(files | {"ref": translate(1, "u")})


@pytest.mark.parametrize(
    "edit",
    [
        lambda output, human: output,
        lambda output, human: [line.upper() + "!" for line in output],
        lambda output, human: [*output[:40], *human[40:]],
        lambda output, human: [f"{line} now" for line in output],
    ],
    ids=["copied", "copied but for case", "partly copied", "every line edited"],
)
def test_a_reference_made_from_an_output_is_found(screened, files, edit):
    files["ref"] = edit(files["b"], files["ref"])
    assert screened(files) == [("own_reference", "b", 0)]
    assert screened(files, trusted=["b"]) == screened(files, trusted=["ref"]) == []


def test_two_names_for_one_output_do_not_hide_each_other(screened, files):
    files = {name: files[name] for name in ("source", "ref", "a", "b")} | {"twin": files["b"]}
    files["ref"] = [*files["b"][:60], *files["ref"][60:]]
    assert [system for _, system, _ in screened(files)] == ["b", "twin"]


def test_equal_short_or_repeated_lines_are_no_sign(screened, files):
    labels = [f"Open file {n}" for n in range(100)] + [files["ref"][0] + " and so on"] * 100
    extra = {name: [f"{line} now" for line in labels] for name in files}
    extra |= {"ref": labels, "a": labels}
    assert screened({name: lines + extra[name] for name, lines in files.items()}) == []


@pytest.mark.parametrize("filler", ["", "xyz"])
def test_outputs_made_by_damaging_the_reference_are_ranked(screened, files, rng, filler):
    def damaged(rate):
        lines = map(str.split, files["ref"])
        return [" ".join(w if rng.random() > rate else filler for w in line) for line in lines]

    assert screened(files | {"a": damaged(0.05), "b": damaged(0.2), "c": damaged(0.4)}) == []


def test_of_the_real_corpora_only_refa_of_wmt23_he_en_is_at_fault(screened, read_corpus, shared):
    found = {
        folder.parent.name: faults
        for folder in shared.glob("*/corpora/*/references")
        if (faults := screened(read_corpus(folder.parent), folder.parent.suffix[1:]))
    }
    assert found == {"wmttest2023.he-en": [("own_reference", "ONLINE-B", 0)]}


@pytest.mark.parametrize("engine", ["uedin16", "kit15"])
def test_a_real_post_edit_passed_off_as_the_reference(screened, read_corpus, shared, engine):
    folder = shared / "iwslt/corpora/tst2015.en-de"
    edited = (folder / f"post_edits/{engine}.txt").read_text("utf-8").splitlines()
    assert screened(read_corpus(folder) | {"ref": edited}) == [("own_reference", engine, 0)]
