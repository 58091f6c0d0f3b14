"""The master is patched from run to run, and always holds what a new one would."""

import random
from hashlib import sha256

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from assets.building.publishing import input_fingerprints
from mtassay.project.project import open_project
from warehouse.master import Piece, update_master
from warehouse.tables.residuals import RESIDUAL_SERIES
from warehouse.tables.texts import TRANSLATIONS


@pytest.fixture
def update(tmp_path):
    """Publish {(corpus, system): text}, and return the master's file and its rows."""

    def piece(corpus, system, text):
        key = {"corpus": corpus, "system": system}
        digest = sha256(repr((key, text)).encode()).hexdigest()
        rows = pa.Table.from_pylist([key | {"segment": 1, "text": text}], TRANSLATIONS.schema)
        pq.write_table(rows, tmp_path / digest)
        return Piece(tmp_path / digest, digest, key)

    def run(texts, inputs=()):
        pieces = [piece(*key, text) for key, text in texts.items()]
        file = update_master(tmp_path / "cache", {"translations": pieces}, inputs)
        with duckdb.connect(file, read_only=True) as connection:
            rows = connection.sql("SELECT corpus, system, text FROM translations").fetchall()
        assert sorted(rows) == sorted((*key, text) for key, text in texts.items())
        return file, rows

    return run


def test_any_series_of_changes_ends_with_the_right_rows(update):
    draw = random.Random(0)
    keys = [(corpus, system) for corpus in ("x", "it's") for system in ("a", "b")]
    for _ in range(12):
        update({key: draw.choice("12") for key in keys if draw.random() < 0.7})


def test_replacing_long_rows_again_and_again_does_not_swell_the_file(tmp_path):
    def piece(corpus, seed):
        row = {"corpus": corpus, "residuals": np.random.default_rng(seed).random(200_000)}
        path = tmp_path / f"{corpus}{seed}"
        pq.write_table(pa.Table.from_pylist([row], RESIDUAL_SERIES.schema), path)
        return Piece(path, path.name, {"corpus": corpus})

    sizes = [
        update_master(tmp_path, {"residual_series": [piece("x", 0), piece("y", seed)]}, ())
        .stat()
        .st_size
        for seed in range(8)
    ]
    assert max(sizes[4:]) < 1.2 * max(sizes[:4])


def test_rows_that_have_not_changed_stay_where_they_are(update):
    update({("x", "b"): "old"})
    _, rows = update({("x", "a"): "new", ("x", "b"): "old"})
    assert [text for *_, text in rows] == ["old", "new"]


def test_text_that_was_taken_out_of_the_project_leaves_no_trace(update):
    file, _ = update({("x", "a"): "public", ("y", "a"): "confidential"}, inputs=["x", "y"])
    assert b"confidential" in file.read_bytes()
    file, _ = update({("x", "a"): "public"}, inputs=["x"])
    assert b"confidential" not in file.read_bytes()


@pytest.mark.parametrize("name", ["warehouse.duckdb", "inventory.json"])
def test_a_damaged_master_is_made_again(update, name):
    file, _ = update({("x", "a"): "one"})
    file.with_name(name).write_bytes(b"damaged")
    assert len(update({("x", "a"): "one", ("x", "b"): "two"})[1]) == 2


def test_only_additions_keep_the_inputs(project, write_files, texts):
    def inputs():
        opened = open_project(project)
        return input_fingerprints(list(opened.corpora.values()), opened.settings)

    settings = '[quality]\nglossary = "terms.csv"\n[engines.good]\nvendor = "A"\n'
    write_files(project, {"mtassay.toml": settings, "terms.csv": "de,en\nSatz,secret"})
    first = inputs()
    settings += '[engines.new]\nvendor = "B"\n'
    engine = "corpora/news.de-en/engines/new.txt"
    write_files(project, {"mtassay.toml": settings, engine: texts(5, 0.2)})
    assert first < inputs()
    for edit in (
        {"terms.csv": "de,en\nSatz,line"},
        {"mtassay.toml": settings.replace('"A"', '"C"')},
        {engine: texts(6, 0.2)},
    ):
        before = inputs()
        write_files(project, edit)
        assert not before <= inputs()
