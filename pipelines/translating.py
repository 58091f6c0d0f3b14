"""Starts the translation job for `mtassay run` if there is text to send, or estimates its size."""

from mtassay.core.errors import InputError
from mtassay.project.project import Project
from mtassay.project.translation.planning import estimates, plan
from mtassay.services.budget import Budget


def translate(project: Project, probe: bool) -> list[str]:
    """Bring the live engines' outputs up to date, and return a message for each failure."""
    planned = plan(project, probe)
    return _run_job(project, probe) if planned.work else planned.failures


def dry_run(project: Project, probe: bool) -> list[dict[str, object]]:
    """What `translate` would send."""
    planned = plan(project, probe, dry=True)
    if planned.failures:
        raise InputError("\n".join(planned.failures))
    return estimates(planned, Budget(project.settings.translation.budget))


def _run_job(project: Project, probe: bool) -> list[str]:
    # Dagster takes a second to import, which a run with nothing to send must not pay.
    import dagster as dg

    from pipelines.instance import execute, opened_instance
    from pipelines.translation_job import translation_config, translation_job
    from resources.engines import EnginesResource
    from resources.project import ProjectResource

    resource = ProjectResource(folder=str(project.folder), out=str(project.out.folder))
    resources = {"engines": EnginesResource(project=resource)}
    definitions = dg.Definitions(jobs=[translation_job], resources=resources)
    job = definitions.resolve_job_def(translation_job.name)
    with opened_instance(project.out) as instance:
        try:
            execute(job, instance, run_config=translation_config(probe))
        except dg.Failure as failure:
            return str(failure.description).split("\n")
    return []
