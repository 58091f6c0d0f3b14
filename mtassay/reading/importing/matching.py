"""Grouping imported files by the source text that they translate, and matching their rows."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from mtassay.core.corpus import Role
from mtassay.core.errors import InputError
from mtassay.reading.formats.naming import system_key
from mtassay.reading.formats.parallel_corpus import UNNAMED, ParallelCorpus
from mtassay.reading.options import ImportOptions
from mtassay.text.decoding import match_line_count

# Two files translate one text if they share this much of their segments.
_SAME_TEXT_SHARE = 0.8
# Fewer segments than this may all be in a longer text by chance, as "OK" and "Cancel" are.
_MIN_PARTIAL_SEGMENTS = 10


@dataclass
class SourceText:
    """A source text and the files that translate it, whose columns follow the rows of `base`."""

    base: ParallelCorpus
    files: list[ParallelCorpus] = field(default_factory=list)

    @cached_property
    def by_source(self) -> dict[Hashable, int]:
        return _row_index(_source_keys(self.base.sources))

    @cached_property
    def by_id(self) -> dict[Hashable, int]:
        """Rows by article and id; also by line number, unless there are ids but no articles."""
        rows = _row_index(_id_keys(self.base))
        if self.base.articles or not self.base.ids:
            rows |= _row_index(("", str(row + 1)) for row in range(len(self.base)))
        return rows

    def match_rows(self, file: ParallelCorpus) -> dict[int, int]:
        """Map each of a file's rows to the matching row of `base`, where there is one."""
        if not file.sources:
            keys, known = _id_keys(file), self.by_id
        elif file.articles and set(file.articles) <= set(self.base.articles):
            keys = _source_keys(file.sources, file.articles)
            known = _row_index(_source_keys(self.base.sources, self.base.articles))
        else:
            keys, known = _source_keys(file.sources), self.by_source
        return {row: known[key] for row, key in enumerate(keys) if key in known}

    def add_file(self, file: ParallelCorpus, rows: dict[int, int]) -> None:
        file.columns = {key: column.renumber(rows) for key, column in file.columns.items()}
        self.files.append(file)

    def extend(self, file: ParallelCorpus, rows: dict[int, int]) -> None:
        """Add the segments that only this file has, and put their rows into `rows`."""
        base = self.base
        for row, source in enumerate(file.sources):
            if row not in rows:
                rows[row] = len(base.sources)
                base.sources.append(source)
                for detail in ("articles", "domains", "ids"):
                    own, theirs = getattr(base, detail), getattr(file, detail)
                    if own:
                        own.append(theirs[row] if theirs else "")
                vars(self).pop("by_source", None)


def group_by_source(
    files: Sequence[ParallelCorpus], options: ImportOptions, existing: ParallelCorpus | None
) -> list[SourceText]:
    """The texts that these files translate; with `existing`, that is the only one."""
    sourced = [file for file in files if file.sources]
    if existing:
        texts = [SourceText(existing)]
        for file in sourced:
            _attach_by_source(texts[0], file)
    else:
        texts = _group_files(sourced, options)
    for file in files:
        if not file.sources:
            _attach_by_position(file, texts)
    return texts


def _group_files(files: Sequence[ParallelCorpus], options: ImportOptions) -> list[SourceText]:
    texts: list[SourceText] = []
    # The texts that hold each source, so that a file is tried only on those that it resembles.
    texts_with: dict[Hashable, list[int]] = defaultdict(list)
    # A whole comes before its parts, in whatever order they were given.
    for file in sorted(files, key=lambda file: (-len(file), _role(file) == "post_edit")):
        keys = list(_source_keys(file.sources)) if len(files) > 1 else []
        shared = Counter(number for key in keys for number in texts_with[key])
        likely = [(texts[n], count) for n, count in shared.items() if _is_most(count, len(file))]
        for text, count in sorted(likely, key=lambda found: (-found[1], len(found[0].base))):
            rows = text.match_rows(file)
            if _is_most(count, len(text.base)) or _is_other_system(file, text, rows, options):
                text.extend(file, rows)
                text.add_file(file, rows)
                break
        else:
            for key in keys:
                texts_with[key].append(len(texts))
            texts.append(SourceText(file, [file]))
    given = {file.path: index for index, file in enumerate(files)}
    for text in texts:
        text.files.sort(key=lambda file: given[file.path])
    return sorted(texts, key=lambda text: given[text.files[0].path])


def _is_other_system(
    file: ParallelCorpus, text: SourceText, rows: dict[int, int], options: ImportOptions
) -> bool:
    """Whether a file that covers part of a text is another system's translation of it. A short file
    of the same system is a text of its own, even if a longer one holds its segments too."""
    base = text.base
    if options.key(file.path) or options.key(base.path):
        return True
    if file.columns.keys() != base.columns.keys():
        return True
    if UNNAMED not in file.columns:
        return False
    role = _role(file, base)
    if role == "post_edit" or all(role != _role(other, file) for other in text.files):
        return True
    own = file.columns[UNNAMED].renumber(rows).texts.items()
    others = [other.columns[UNNAMED].texts for other in text.files if UNNAMED in other.columns]
    repeats = any(_is_most(len(own & texts.items()), len(own)) for texts in others)
    return len(rows) >= _MIN_PARTIAL_SEGMENTS and not repeats


def _role(file: ParallelCorpus, beside: ParallelCorpus | None = None) -> Role:
    """The role that a file's name suggests, or its folder's if `beside` has the same name."""
    path = file.path
    same_name = beside is not None and beside.path.name == path.name
    return system_key(path.resolve().parent.name if same_name else path.stem).role


def _is_most(count: int, total: int) -> bool:
    return count >= _SAME_TEXT_SHARE * total


def _attach_by_source(text: SourceText, file: ParallelCorpus) -> None:
    rows = text.match_rows(file)
    if not _is_most(len(rows), min(len(file), len(text.base))):
        raise InputError(f"does not translate {text.base.path}", file.path)
    if extra := len(file) - len(rows):
        file.notes.append(f"Segments left out, as they are not in the corpus: {extra:,}.")
    text.add_file(file, rows)


def _attach_by_position(file: ParallelCorpus, texts: list[SourceText]) -> None:
    if not texts:
        cause = "holds no source: import it with its source file, or name a column with --source"
        raise InputError(cause, file.path)
    if file.ids:
        text, rows = max(((t, t.match_rows(file)) for t in texts), key=lambda found: len(found[1]))
        if unknown := [name for row, name in enumerate(file.ids) if row not in rows]:
            raise InputError(f"its segment '{unknown[0]}' is not in {text.base.path}", file.path)
        if len(set(rows.values())) < len(rows):
            raise InputError("names a segment twice", file.path)
    elif len(texts) > 1:
        raise InputError("could translate several sources; import it with only one", file.path)
    else:
        text = texts[0]
        columns = file.columns.values()
        lines = ["".join(c.texts.get(row, "") for c in columns) for row in range(len(file))]
        match_line_count(lines, len(text.base), file.path, text.base.path)
        rows = {row: row for row in range(len(text.base))}
    text.add_file(file, rows)


def _source_keys(sources: list[str], articles: Sequence[str] = ()) -> Iterable[Hashable]:
    """A key for each source, which includes its occurrence number, to distinguish repeats."""
    seen: Counter[Hashable] = Counter()
    for row, source in enumerate(sources):
        key = (articles[row] if articles else "", " ".join(source.split()))
        seen[key] += 1
        yield key, seen[key]


def _id_keys(file: ParallelCorpus) -> Iterable[Hashable]:
    return zip(file.articles or [""] * len(file.ids), file.ids, strict=False)


def _row_index(keys: Iterable[Hashable]) -> dict[Hashable, int]:
    return {key: row for row, key in enumerate(keys)}
