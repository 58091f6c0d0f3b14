"""The resource that gives assets the `[quality]` settings, and hashes the spelling dictionaries."""

from importlib.metadata import version
from pathlib import Path

from mtassay.core.corpus import Corpus
from mtassay.project.project import Project
from mtassay.quality.settings import QualitySettings
from mtassay.quality.spelling.dictionaries import (
    dictionary_digest,
    dictionary_folders,
    find_dictionaries,
)
from resources.versioned import VersionedResource


class CheckerResource(VersionedResource):
    """Assets ask for `[quality]` as `checker`, because the name `quality` is taken by a table."""

    name = "checker"

    def provide(self, project: Project, corpus: Corpus) -> QualitySettings:
        return project.settings.quality

    def cache_key(self, project: Project, corpus: Corpus) -> object:
        settings = project.settings.quality
        dictionaries = find_dictionaries(corpus.target_language, settings.dictionaries)
        return settings, list(map(dictionary_digest, dictionaries)), version("wordfreq")

    def watched_paths(self, project: Project) -> list[Path]:
        named = project.settings.quality.dictionaries.values()
        beside = [path.with_suffix(suffix) for path in named for suffix in (".aff", ".dic")]
        return [*dictionary_folders(), *beside]
