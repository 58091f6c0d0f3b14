"""Hashes of a project's inputs, which tell whether a run has anything to do."""

import os

import msgspec

from mtassay.core.files import digest
from mtassay.core.fingerprint import fingerprint
from mtassay.core.installation import installation_version
from mtassay.models.settings import SWITCH
from mtassay.project.project import Project


def input_hashes(project: Project) -> dict[str, str]:
    """The SHA-256 of each input, by its path in the project."""
    return {
        path.relative_to(project.folder).as_posix(): digest(path)
        for corpus in project.corpora.values()
        for path in corpus.files
        if not path.is_relative_to(project.out.history)
    }


def project_state(project: Project) -> str:
    """One hash of the inputs, the settings, the code and what is installed beside it."""
    return fingerprint(
        input_hashes(project),
        [[system.name for system in corpus.systems] for corpus in project.corpora.values()],
        msgspec.to_builtins(project.settings, enc_hook=str),
        installation_version(),
        os.environ.get(SWITCH),
    )
