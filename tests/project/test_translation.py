"""Journals, versions and files, with the library alone."""

import json
import shutil
import subprocess
import sys
import threading
from datetime import UTC, datetime

import pytest

from mtassay.core.errors import InputError
from mtassay.project.archive import Archive
from mtassay.project.project import open_project
from mtassay.project.translation.planning import estimates, plan
from mtassay.project.translation.runner import update
from mtassay.services.budget import Budget, characters
from tests.fixtures.live_projects import configure, garbled, read, sentences, service, write

SOURCE = sentences(30)


class Site:
    """A project with one corpus and the live engine `mt`."""

    def __init__(self, folder, server):
        self.folder, self.server = folder, server
        self.corpus = folder / "corpora" / "news.en-sk"
        self.source = write(self.corpus / "source.txt", SOURCE)
        self.configure()

    def configure(self, translation="", **settings):
        section = f"[translation]\nprobe_size = 10\n{translation}"
        configure(self.folder, section, mt=service(self.server, **settings))

    def run(self, probe=False):
        """The failures. `billed` holds only this run's segments afterwards."""
        self.server.billed.clear()
        project = open_project(self.folder)
        planned = plan(project, probe)
        outcomes = update(planned.work, self.folder, Budget(project.settings.translation.budget))
        return [*planned.failures, *filter(None, (outcome.failure for outcome in outcomes))]

    def estimates(self, probe=False):
        return estimates(plan(open_project(self.folder), probe, dry=True), Budget(None))

    def files(self):
        """Oldest first."""
        engines = open_project(self.folder).corpora[self.corpus.name].with_role("engine")
        return [system.path for system in engines]


@pytest.fixture
def site(tmp_path, server):
    return Site(tmp_path, server)


def upper(lines):
    return [line.upper() for line in lines]


def rows(path):
    return [tuple(json.loads(line).values()) for line in read(path)]


def test_each_distinct_segment_is_paid_for_once(site, server):
    lines = [*SOURCE[:5], "", *SOURCE]
    write(site.source, lines)
    other = write(site.folder / "corpora/help.en-sk/source.txt", [*SOURCE[:3], "only here"])
    assert site.run() == []
    assert sorted(server.billed) == sorted([*SOURCE, "only here"])
    (file,) = site.files()
    assert file.name == f"mt@{datetime.now(UTC).date()}.txt"
    assert read(file) == upper(lines)
    assert read(other.parent / "engines" / file.name) == upper(read(other))

    write(site.source, ["a new line", *lines])
    assert (site.run(), server.billed) == ([], ["a new line"])
    assert (site.files(), read(file)) == ([file], upper(read(site.source)))
    file.unlink()
    assert (site.run(), server.billed, site.files()) == ([], [], [file])


def test_a_dry_run_is_exact_and_touches_nothing(site, server):
    (row,) = site.estimates()
    assert not server.requests and not site.files() and not (site.folder / "out").exists()
    site.run()
    assert row["characters"] == row["at_most"] == characters(server.billed)
    assert site.estimates() == []

    (row,) = site.estimates(probe=True)
    site.run(probe=True)
    assert row["characters"] == characters(server.billed)
    server.translate = str.title
    site.run(probe=True)
    assert row["at_most"] == characters(server.billed)


@pytest.mark.parametrize("mishap", ["short", (456,)])
def test_an_interrupted_version_is_not_published_and_resumes(site, server, mishap):
    site.configure(batch_size=5, concurrency=1)
    server.mishaps = [None, None, None, mishap]
    assert len(site.run()) == 1 and site.files() == []
    (journal,) = site.folder.glob("out/translations/mt/en-sk/*.jsonl")
    with journal.open("ab") as file:
        file.write('\n["torn by a kill", "ž'.encode()[:-1])
    assert site.run() == [] and len(server.billed) == 15
    assert read(site.files()[0]) == upper(SOURCE)
    assert plan(open_project(site.folder), False).work == []


def test_requests_under_way_at_a_failure_are_kept(site, server):
    site.configure(batch_size=2)
    server.mishaps = [None] * 7 + [(400,)]
    site.run()
    paid = list(server.billed)
    site.run()
    assert sorted(paid + server.billed) == sorted(SOURCE)


def test_work_over_the_budget_is_not_begun(site, server):
    site.configure(f"budget = {characters(SOURCE) - 1}")
    assert "budget" in site.run()[0] and not server.requests
    site.configure(f"budget = {characters(SOURCE)}")
    assert site.run() == []


def test_an_engine_that_hangs_holds_up_no_other(site, serve):
    stuck, freed = serve(), threading.Event()
    stuck.translate = lambda text: text if freed.wait(5) else "held up"
    site.server.translate = lambda text: freed.set() or text
    configure(site.folder, a=service(stuck), mt=service(site.server))
    assert site.run() == []
    assert [read(file) for file in site.files()] == [SOURCE, SOURCE]


def test_a_probe_makes_a_version_only_of_a_change(site, server):
    site.run()
    server.translate = str.title
    assert (site.run(), server.billed) == ([], [])
    server.translate = str.upper
    assert (site.run(probe=True), len(server.billed), len(site.files())) == ([], 10, 1)

    one = server.billed[0]
    server.translate = lambda text: "Changed." if text == one else text.upper()
    site.run(probe=True)
    assert [read(file) for file in site.files()] == [
        upper(SOURCE),
        list(map(server.translate, SOURCE)),
    ]
    site.run(probe=True)
    assert len(site.files()) == 2


def test_an_engine_that_varies_stays_one_version_until_it_changes(site, server):
    seeds = iter(range(10**6))
    server.translate = lambda text: garbled([text], 0.2, next(seeds))[0]
    for _ in range(10):
        assert site.run(probe=True) == []
    assert len(site.files()) == 1
    server.translate = lambda text: garbled([text.upper()], 0.2, next(seeds))[0]
    site.run(probe=True)
    assert len(site.files()) == 2


def test_an_engine_that_depends_on_its_batch_has_not_changed(site, server):
    site.configure(concurrency=1, batch_size=4)
    server.translate = lambda text: f"{text} beside {server.requests[-1].body['text']}"
    site.run()
    write(site.source, [*sentences(30, seed=1), *SOURCE])
    site.run()
    site.run(probe=True)
    assert len(site.files()) == 1


@pytest.mark.parametrize(("schedule", "sent"), [("0 3 * * *", 10), ("off", 0)])
def test_the_schedule_is_due_once(site, server, schedule, sent):
    site.configure(f'schedule = "{schedule}"')
    site.run()
    state = site.folder / "out/translations/mt/en-sk/state.json"
    state.write_text(
        json.dumps(json.loads(state.read_text()) | {"probed_at": "2020-01-01T00:00:00Z"})
    )
    assert (site.run(), len(server.billed)) == ([], sent)
    assert (site.run(), server.billed) == ([], [])


def test_new_settings_make_a_version_and_a_new_address_only_a_probe(site, serve):
    site.configure(version="v9")
    site.run()
    site.server = serve()
    site.configure(version="v9", timeout=5)
    assert (site.run(), len(site.server.billed)) == ([], 10)
    site.configure(version="v10")
    site.run()
    site.configure(version="v10", **{"options.formality": "more"})
    site.run()
    assert [file.stem.split(".")[0] for file in site.files()] == ["mt@v9", "mt@v10", "mt@v10"]


def test_older_versions_follow_the_source(site, server):
    site.run()
    server.translate = str.title
    site.run(probe=True)
    write(site.source, [SOURCE[1], "edited in place", SOURCE[0], *SOURCE[3:]])
    assert (site.run(), server.billed) == ([], ["edited in place"])
    old, new = site.files()
    assert rows(old)[:2] == [(1, SOURCE[1].upper()), (3, SOURCE[0].upper())]
    assert read(new) == [line.title() for line in read(site.source)]

    write(site.source, ["all is new"])
    site.run()
    write(site.source, SOURCE)
    assert (site.run(), server.billed) == ([], [])
    assert read(site.files()[0]) == upper(SOURCE)

    site.files()[0].unlink()
    write(site.source, SOURCE[1:])
    site.run()
    assert site.files() == [new]


def test_files_follow_the_source_while_the_engine_is_down(site, server):
    site.run()
    write(site.source, ["a new line", *SOURCE[1:]])
    server.mishaps = [(403,)]
    assert site.run() and rows(site.files()[0])[0] == (2, SOURCE[1].upper())
    project = open_project(site.folder)
    Archive(project.out.history, site.corpus.name).record(project.corpora[site.corpus.name], {})
    assert site.run() == []
    assert [read(file) for file in site.files()] == [upper(read(site.source))]


def test_what_is_written_is_read_back_exactly(site, server, frame_of):
    odd = ["NA", "007", "=1+1", '"a, b', "", "null"]
    server.translate = dict(zip(SOURCE, odd * 5, strict=True)).get
    site.configure(version="v1")
    site.run()
    server.translate = str.upper
    site.configure(version="v2")
    for source, kept in [(["new", *SOURCE[:6]], odd), (["all is new"], [])]:
        write(site.source, source)
        write(site.corpus / "references/ref.txt", source)
        site.run()
        texts = frame_of(site.folder, "translations")
        assert texts.loc[texts["system"] == "mt@v1", "text"].tolist() == kept
    assert frame_of(site.folder, "gate_verdicts")["verdict"].tolist() == ["untested"]


def test_articles_are_translated_by_sentence(site, server):
    site.source.unlink()
    write(site.corpus / "source/b.txt", ["The ferry left. It rained."])
    site.run()
    write(site.corpus / "source/a.txt", ["Good night."])
    assert (site.run(), server.billed) == ([], ["Good night."])
    assert rows(site.files()[0]) == [
        ("a", 1, "GOOD NIGHT."),
        ("b", 1, "THE FERRY LEFT."),
        ("b", 2, "IT RAINED."),
    ]


def test_a_fresh_checkout_pays_only_for_a_probe(site, server):
    site.run()
    probe_set = server.requests[0].body["text"]
    shutil.rmtree(site.folder / "out")
    assert (site.run(), server.billed, len(site.files())) == ([], probe_set, 1)
    write(site.source, ["edited in place", *SOURCE[1:]])
    assert (site.run(), server.billed) == ([], ["edited in place"])


def test_the_users_own_files_are_never_lost(site):
    theirs = write(site.corpus / "engines/MT@v3.txt", SOURCE)
    site.run()
    assert site.files()[0] == theirs and read(theirs) == SOURCE
    ours = write(site.files()[1], ["Mended by hand.", *upper(SOURCE[1:])])
    site.run()
    assert read(ours)[0] == "Mended by hand."
    write(site.source, SOURCE[:-1])
    site.run()
    (kept,) = site.folder.glob("out/translations/mt/en-sk/found/*")
    assert read(kept)[0] == "Mended by hand."


def test_text_goes_only_where_it_was_declared_to(site, server):
    write(site.folder / "corpora/private.en-sk/source.txt", ["a secret"])
    configure(site.folder, mt=service(server, corpora=["NEWS.*"]), deepl={"vendor": "deepl"})
    assert site.run() == [] and sorted(server.billed) == sorted(SOURCE)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"command": "cat"}, "whether to write de or sk"),
        ({"command": "cat", "corpora": ["new.en-sk"]}, "nearest known one is 'news.en-sk'"),
        ({"model": "m"}, "`model` needs `kind`"),
        ({"kind": "libretranslate"}, "needs `url`"),
        ({"kind": "libretranslate", "url": "s3cret@localhost"}, "starts with http"),
        ({"kind": "deepl", "url": "http://127.0.0.1:1", "key_env": "s3cret"}, "name of an env"),
        ({"command": "cat", "version": "../v1"}, "`version` must be"),
    ],
)
def test_wrong_settings_are_explained(site, settings, message):
    write(site.folder / "corpora/news.en-de/source.txt", SOURCE)
    configure(site.folder, mt=settings)
    with pytest.raises(InputError, match=message) as raised:
        site.run()
    assert "s3cret" not in str(raised.value)


@pytest.mark.parametrize(
    "line",
    [
        'schedule = "nightly"',
        'schedule = "0 3 31 2 *"',
        'schedule = "0 3 * * 5L"',
        'timezone = "X"',
    ],
)
def test_a_wrong_schedule_is_refused(site, line):
    site.configure(line)
    with pytest.raises(InputError, match=line.split()[0]):
        site.run()


def test_a_killed_job_resumes(site, server):
    site.configure(batch_size=2, concurrency=1)
    code = """if True:
        import pathlib, sys
        from mtassay.project.translation import planning, runner
        from mtassay.services import budget
        from mtassay.project.project import open_project
        project = open_project(pathlib.Path(sys.argv[1]))
        runner.update(planning.plan(project, False).work, project.folder, budget.Budget(None))
    """
    server.translate = lambda text: (len(server.billed) == 14 and job.kill()) or text.upper()
    with subprocess.Popen([sys.executable, "-c", code, site.folder]) as job:
        assert job.wait() != 0
    assert site.run() == [] and len(server.billed) == 30 - 12
    assert read(site.files()[0]) == upper(SOURCE)
