"""The project that the definitions work on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
from pydantic import Field

from mtassay.core.output_folder import OutputFolder
from mtassay.project.project import Project, open_project


class ProjectResource(dg.ConfigurableResource):
    """A project's folder, and the folder of its results."""

    folder: str = Field(description="The folder that holds corpora/ and mtassay.toml.")
    out: str = Field(description="The folder of the results.")

    def look(self) -> Project:
        """The project as it is now, for those who change nothing."""
        return open_project(Path(self.folder), Path(self.out))

    @contextmanager
    def opened(self) -> Iterator[Project]:
        """The project, once no other run is at work on it."""
        with OutputFolder(Path(self.out)).locked():
            yield self.look()
