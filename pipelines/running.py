"""Carries out `mtassay run`: translates with live engines, then evaluates if anything changed."""

import logging
from dataclasses import dataclass
from pathlib import Path

from mtassay.core.errors import InputError
from mtassay.project.project import Project, open_project
from pipelines.process import share_one_heap
from pipelines.translating import translate
from warehouse.manifest import RunManifest, is_up_to_date, last_receipt

log = logging.getLogger("mtassay.run")


@dataclass(frozen=True)
class RunOutcome:
    # One for each pass; none if the warehouse was up to date.
    manifests: list[RunManifest]
    failed_engines: list[str]

    @property
    def errors(self) -> list[str]:
        return self.manifests[-1].faults if self.manifests else []


def run(
    folder: Path, out: Path | None = None, scheduler: str | None = None, probe: bool = False
) -> RunOutcome:
    with open_project(folder, out).out.locked():
        failed_engines = translate(open_project(folder, out), probe)
        project = open_project(folder, out)
        manifests = [] if is_up_to_date(project) else _evaluate(project, scheduler)
    return RunOutcome(manifests, failed_engines)


def _evaluate(project: Project, scheduler: str | None) -> list[RunManifest]:
    if not project.corpora:
        raise InputError("\n".join(map(str, project.faults.values())))
    share_one_heap()
    # Dagster takes a second to import, which a run with nothing to do must not pay.
    from pipelines.definitions import build_definitions
    from pipelines.instance import execute, opened_instance
    from pipelines.jobs import EVALUATION, evaluation_tags

    definitions = build_definitions(project.folder, project.out.folder, scheduler)
    job = definitions.resolve_job_def(EVALUATION.name)
    with opened_instance(project.out) as instance:

        def run_pass(first: bool) -> RunManifest:
            execute(job, instance, evaluation_tags(instance, project, first_pass=first))
            manifest = last_receipt(project.out)
            assert manifest is not None
            return manifest

        manifests = [run_pass(first=True)]
        if manifests[0].pending:
            log.info("The lexical results are published. Now for the models.")
            manifests.append(run_pass(first=False))
    return manifests
