"""`mtassay.score` and the pipeline's `score_rows`. Expected values are sacrebleu 2.6's."""

import unicodedata

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import mtassay
from mtassay.metrics import arguments, batching
from mtassay.metrics.arrow_scoring import SCHEMA, score_rows
from mtassay.metrics.settings import ScoringSettings

R, H = "the ferry left the port at dawn", "the ferry left port at noon"


def rounded(frame):
    return frame.score.round(2).tolist()


def test_frames():
    scores = mtassay.score(
        {"a": [H, R], "b": [R, ""]}, references=[[R, R]], metrics=["ter", "chrF"]
    )
    assert list(scores.systems) == ["system", "metric", "score", "signature"]
    assert scores.systems.signature[0].startswith("nrefs:1|case:lc|tok:tercom|norm:no|punct:yes|")
    assert list(scores.segments) == ["system", "segment", "metric", "score"]
    assert scores.segments.query("metric == 'ter'").round(2).to_numpy().tolist() == [
        ["a", 1, "ter", 28.57],
        ["a", 2, "ter", 0],
        ["b", 1, "ter", 0],
        ["b", 2, "ter", 100],
    ]


def test_composed_and_decomposed_letters_match():
    line = "le café est très animé"
    assert rounded(mtassay.score([unicodedata.normalize("NFD", line)], [[line]]).systems) == [
        100,
        100,
        0,
    ]


@pytest.mark.parametrize("missing", ["", " ", None, np.nan, pd.NA])
def test_an_empty_second_reference_is_missing(missing):
    scores = mtassay.score(["ferry left port"], [[R], [missing]], "bleu,ter")
    assert rounded(scores.segments) == [16.61, 57.14]


@pytest.mark.parametrize("output", ["good night", ""])
def test_a_segment_with_no_reference_has_no_score(output, caplog):
    scores = mtassay.score([R, output], [[R, ""]], "bleu,ter")
    assert rounded(scores.systems) == [100, 0]
    assert scores.segments.score.isna().tolist() == [False, False, True, True]
    assert "1 of 2 segments" in caplog.text


def test_no_reference_at_all_gives_no_score():
    scores = mtassay.score([""], [[""]])
    assert scores.systems.score.isna().all()
    assert scores.segments.score.isna().all()


def test_an_empty_output_scores_worst():
    scores = mtassay.score([R, ""], [[R, "good night"]], "bleu,chrf,ter,character")
    assert rounded(scores.segments.query("segment == 2")) == [0, 0, 100, 100]
    assert rounded(scores.systems)[:3] == [75.15, 81.57, 22.22]


def test_a_corpus_bleu_of_0_by_definition_is_explained(caplog):
    scores = mtassay.score(["good night"], [["good night"]], "bleu")
    assert (rounded(scores.systems), rounded(scores.segments)) == ([0], [100])
    assert "0 by definition" in caplog.text


@pytest.mark.parametrize("language", ["zh", "en-zh", "zh-CN", "zh-tw", "zh_Hant", None])
def test_chinese_is_split_into_characters(language):
    assert rounded(mtassay.score(["船早上开了"], [["船晚上开了"]], "ter", language).systems) == [20]
    scores = mtassay.score(["船早上开了."], [["船晚上开了."]], "bleu,ter", language)
    assert rounded(scores.systems) == [53.73, 16.67]


@pytest.mark.parametrize(
    ("line", "language"),
    [("船は朝に出た。", "ja"), ("We left 北京 at dawn, as planned.", None), ("배가 떠났다", None)],
)
def test_the_script_stands_in_for_a_language(line, language):
    assert arguments.guess_language([[line]]) == language


def test_other_containers():
    frame = pd.DataFrame({"a": [H, R], "ref": [R, R]}, index=[7, 3])
    expected = rounded(mtassay.score({"a": [H, R]}, [[R, R]]).segments)
    for outputs, references in [
        (frame[["a"]], frame[["ref"]]),
        (frame.a, frame.ref),
        (iter(["\ufeff" + H + "\n", R + "\n"]), [pa.array([R, R])]),
        (np.array([H, R]), {"human": (R, R)}),
    ]:
        assert rounded(mtassay.score(outputs, references).segments) == expected


@pytest.mark.parametrize(
    ("outputs", "references", "options", "message"),
    [
        ([H] * 3, [[R] * 2], {}, "reference 1 has 2 lines, but system 'system' has 3"),
        ({"a": [H], "b": [H, H]}, [[R]], {}, "system 'b' has 2 lines, but system 'a' has 1"),
        ([H] * 3, [[R, R]] * 3, {}, "a list for each reference, not for each segment"),
        (H, [[R]], {}, "must be a list of lines, not a str"),
        ([H], R, {}, "references must be a list"),
        ([H, None], [[R, R]], {}, "segment 2: None; give ''"),
        ([H, np.nan], [[R, R]], {}, "segment 2: nan"),
        ([H.split()], [[R]], {}, "segment 1: list instead of a string"),
        ([], [[]], {}, "no outputs"),
        ([H], [], {}, "bleu needs a reference"),
        ([H], [[R]], {"source": ["a", "b"]}, "the source has 2 lines"),
        ([H], [[R]], {"metrics": ["blue"]}, "nearest known one is 'bleu'"),
        ([H], [[R]], {"metrics": []}, "no metric"),
        ([H], [[R]], {"language": "qqqq"}, "unknown language"),
        ([H], [[R]], {"tokenise": "intl"}, "nearest known one is 'tokenize'"),
        ([H], [[R]], {"tokenize": "spm"}, "tokenize must be one of"),
        ([H], [[R]], {"chrf_char_order": 0}, "chrf_char_order must be"),
        ([H], [[R]], {"smooth_value": 1}, "smooth_value needs"),
    ],
)
def test_bad_input_is_named(outputs, references, options, message):
    with pytest.raises(mtassay.InputError, match=message):
        mtassay.score(outputs, references, **options)


@pytest.mark.parametrize(
    ("metric", "options"),
    [
        ("bleu", {"tokenize": "intl"}),
        ("bleu", {"lowercase": True}),
        ("bleu", {"smooth_method": "floor", "smooth_value": 0.001}),
        ("chrf", {"chrf_beta": 3}),
        ("chrf", {"chrf_whitespace": True}),
        ("wer", {"ter_no_punct": True}),
    ],
)
def test_a_setting_changes_the_signature(metric, options):
    plain, changed = (mtassay.score([H], [[R]], metric, **o).metrics[0] for o in ({}, options))
    assert plain.signature != changed.signature
    assert mtassay.__version__ in changed.signature


def test_batches_and_threads_change_nothing(monkeypatch):
    generator = np.random.default_rng(1)
    a, b, reference = (
        [" ".join(generator.choice(R.split(), n)) for n in generator.integers(0, 9, 300)]
        for _ in range(3)
    )
    monkeypatch.setenv("NUMBA_NUM_THREADS", "1")
    whole = mtassay.score({"a": a, "b": b}, [reference]).segments
    monkeypatch.setenv("NUMBA_NUM_THREADS", "3")
    monkeypatch.setattr(batching, "BATCH_SIZE", 9000)
    pd.testing.assert_frame_equal(mtassay.score({"a": a, "b": b}, [reference]).segments, whole)
    rows = pa.table({"output": a + b, "references": [[line] for line in reference] * 2})
    shard = score_rows(rows, ["chrf"], ScoringSettings(), "en")
    expected = whole.query("metric == 'chrf'").score.reset_index(drop=True).dropna()
    assert shard["row"].to_pylist() == expected.index.tolist()
    assert shard["score"].to_pylist() == expected.tolist()


def test_score_rows():
    references = [[R, ""], ["\x1c\x85", "\u3000"], [" ", None], [None, None], [None, R], [R, H]]
    rows = pa.table({"output": [H, H, H, H, None, H], "references": references})
    result = score_rows(rows, ["ter", "bleu1"], ScoringSettings(), "en")
    assert result.schema == SCHEMA
    assert result["metric"].to_pylist() == ["ter"] * 3 + ["bleu1"] * 3
    assert result["row"].to_pylist() == [0, 4, 5] * 2
    assert result["statistics"][3].as_py() == [6, 7, 5, 6]
    assert rounded(result.to_pandas())[:3] == [28.57, 100, 0]
    assert result["signature"][0].as_py().startswith("nrefs:var|")
    for part in (rows.slice(0, 0), rows.slice(1, 3)):
        assert score_rows(part, ["ter"], ScoringSettings(), "en") == SCHEMA.empty_table()
