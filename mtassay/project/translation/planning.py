"""Deciding what to send to the live engines, and doing all that needs no engine."""

from dataclasses import dataclass, field

from mtassay.project.project import Project
from mtassay.project.translation.tasks import TranslationTask, tracks
from mtassay.services.budget import Budget, characters
from mtassay.services.errors import ServiceError

# How often the probe set is translated in all, once its first translation differs.
PROBE_SAMPLES = 3


@dataclass
class Plan:
    # The tracks that need their engine, each with whether it is to be probed.
    work: list[tuple[TranslationTask, bool]] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def plan(project: Project, probe: bool, dry: bool = False) -> Plan:
    """Unless `dry`, this also fits every live engine's files to the sources as they are now."""
    planned = Plan()
    for track in tracks(project, read_only=dry):
        if track.is_settled() and not (probe or track.probe_is_due()):
            continue
        try:
            track.prepare()
            if not dry:
                track.write()
        except (ServiceError, OSError) as error:
            planned.failures.append(track.failure(error))
            continue
        probed = (probe or track.probe_is_due()) and bool(track.probe_set())
        if probed or track.missing():
            planned.work.append((track, probed))
    return planned


def estimates(planned: Plan, budget: Budget) -> list[dict[str, object]]:
    """What each track will send, and the most that it may if its probe finds a change."""
    rows: list[dict[str, object]] = []
    for track, probed in planned.work:
        probe_set = track.probe_set() if probed else []
        sent = [*track.missing(), *probe_set]
        afresh = characters(track.segments()) + (PROBE_SAMPLES - 1) * characters(probe_set)
        rows.append(
            {
                "engine": track.engine,
                "languages": str(track.pair),
                "version": track.version,
                "probe": probed,
                "segments": len(sent),
                "characters": characters(sent),
                "at_most": afresh if probed else characters(sent),
                "within_budget": budget.grant(characters(sent), paid=track.settings.is_service),
            }
        )
    return rows
