"""`mtassay.check`: its input, its settings and its scores."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mtassay import InputError, check
from mtassay.quality import scores
from mtassay.quality.settings import QualitySettings


def kinds(text, language="en", source=None, **options):
    report = check(text, language, source, settings=QualitySettings(**options))
    return [finding.kind for finding in report.findings]


def test_grades_end_at_their_limits():
    assert scores.grade([0, 0.1, 0.5, 0.6, 1, 1.1, 2, 2.1]).tolist() == [5, 4, 4, 3, 3, 2, 2, 1]


@pytest.mark.parametrize(("spaces", "error_score", "grade"), [(5, 0.5, 4), (10, 1, 3), (20, 2, 2)])
def test_minor_findings_add_up_exactly(spaces, error_score, grade):
    report = check("  ".join(map(str, range(2000, 2001 + spaces))), "en")
    assert (report.error_scores[0], report.grades[0]) == (error_score, grade)


def test_a_long_text_is_scored_for_each_100_words():
    assert check("I want to to go.", "en").error_score == 0.5
    assert check(["I want to to go."] + ["The ferry left at dawn."] * 39, "en").error_score == 0.25


def test_weights_severities_and_ignore_lists_are_settings():
    changed = QualitySettings(weights={"minor": 0.2}, severities={"duplication": "minor"})
    assert check("I want to to go.", "en", settings=changed).error_scores[0] == 0.2
    assert kinds("We recieve M&aria.", ignore=("RECIEVE",)) == ["typographical"]
    assert kinds("We recieve M&aria.", disable=("typographical",)) == ["misspelling"]
    with pytest.raises(InputError, match="nearest known one is 'spelling'"):
        kinds("Fine.", disable=("speling",))


def test_checks_that_could_not_run_are_listed():
    report = check("Mae hi'n braf.", "cy")
    assert {"spelling", "agreement", "numbers"} <= {skipped.check for skipped in report.not_checked}
    assert check("Fine.", "en", "Gut.").not_checked == []


def test_a_dictionary_that_the_user_names(write_files, tmp_path):
    files = {"cy.aff": "SET UTF-8\nSFX A Y 1\nSFX A 0 iau .\n", "cy.dic": "2\nllyfrgell/A\nmawr\n"}
    dictionaries = {"cy": write_files(tmp_path, files) / "cy.dic"}
    report = check(
        "llyfrgelliau mawr llyfgrell", "cy", settings=QualitySettings(dictionaries=dictionaries)
    )
    assert [(f.kind, f.fix) for f in report.findings] == [("misspelling", "llyfrgell")]


def test_lines_as_open_gives_them_and_a_pair_of_languages():
    assert check(["\ufeffThe ferry left.\r\n", "It came back.\n"], "de-en").findings == []


@pytest.mark.parametrize(
    ("source", "wrong", "right"),
    [
        ("Take 0.5 mg.", "Nehmen Sie 5 mg.", "Nehmen Sie 0,5 mg."),
        ("Take 0.05 mg.", "Nehmen Sie 0,5 mg.", "Nehmen Sie 0,05 mg."),
        ("Take 2.5 mg.", "Nehmen Sie 5,2 mg.", "Nehmen Sie 2,50 mg."),
        ("It is 2 billion.", "Es sind 2 Billionen.", "Es sind 2 Milliarden."),
        ("It is 2.5 million.", "Es sind 2,5 Milliarden.", "Es sind 2,5 Mio. Euro."),
    ],
)
def test_amounts_with_the_same_digits(source, wrong, right):
    assert kinds(wrong, "en-de", source) == ["number"]
    assert kinds(right, "en-de", source) == []


PIECES = st.sampled_from(
    [
        *"aZé ß.,;:!?()[]\"„“«»'&%{}<>/\\-\t\u00a0\u0301\0ﬁİ船ب1٣²",
        "  ",
        "the ",
        "Maria ",
        "three ",
        "he ",
    ]
)


LINES = st.lists(PIECES, max_size=25).map("".join)


@settings(max_examples=150)
@given(st.lists(st.tuples(LINES, LINES), max_size=4), st.sampled_from(["en", "zh", "cy"]))
def test_any_text_gives_spans_within_it(pairs, language):
    report = check([text for text, _ in pairs], language, [source for _, source in pairs])
    for finding in report.findings:
        assert 0 <= finding.start <= finding.end <= len(report.texts[finding.segment - 1])
    assert ((report.qualities >= 1) & (report.qualities <= 5)).all()
