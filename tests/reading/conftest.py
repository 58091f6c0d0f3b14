import pytest
import xlsxwriter

from mtassay.reading.corpus_files import read_segments, read_translations


@pytest.fixture
def workbook(tmp_path):
    def write(name="book.xlsx", **sheets):
        with xlsxwriter.Workbook(tmp_path / name, {"default_date_format": "d.m.yyyy"}) as book:
            for title, rows in sheets.items():
                sheet = book.add_worksheet(title)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return tmp_path / name

    return write


@pytest.fixture
def imported(cli, tmp_path):
    """Run `mtassay import`; give the corpus as a run reads it: {file: {segment: text}}."""

    def run(*arguments):
        result = cli("import", *arguments, "--into", tmp_path / "project")
        (folder,) = (tmp_path / "project" / "corpora").glob("[!.]*")
        source, docs = folder / "source.txt", folder / "docs.txt"
        segments = read_segments(source, docs if docs.exists() else None)
        corpus = Corpus()
        for path in folder.glob("*/*"):
            frame = read_translations(path, segments, source)
            corpus[path.relative_to(folder).as_posix()] = frame.set_index("segment").text.to_dict()
        corpus.folder, corpus.segments, corpus.output = folder, segments, result.output
        corpus.sources = segments.source.tolist()
        return corpus

    return run


@pytest.fixture
def refused(cli, tmp_path):
    """The message with which `mtassay import` exits 2, having changed nothing."""

    def run(*arguments):
        project = tmp_path / "project"
        before = {path: path.is_file() and path.read_bytes() for path in project.rglob("*")}
        result = cli("import", *arguments, "--into", project, status=2)
        assert before == {path: path.is_file() and path.read_bytes() for path in project.rglob("*")}
        return result.output

    return run


class Corpus(dict):
    pass
