"""The live engines that a project declares."""

import dagster as dg

from mtassay.project.translation.planning import plan
from mtassay.project.translation.runner import Outcome, update
from mtassay.services.budget import Budget
from resources.project import ProjectResource


class EnginesResource(dg.ConfigurableResource):
    """The engines of mtassay.toml. Their keys stay in the environment, out of Dagster's config."""

    project: ProjectResource

    def update(self, probe: bool) -> tuple[list[Outcome], list[str]]:
        """Probe and translate, once no other run is at work; give the outcomes and failures."""
        with self.project.opened() as project:
            planned = plan(project, probe)
            budget = Budget(project.settings.translation.budget)
            outcomes = update(planned.work, project.folder, budget)
        failures = [outcome.failure for outcome in outcomes if outcome.failure]
        return outcomes, [*planned.failures, *failures]
