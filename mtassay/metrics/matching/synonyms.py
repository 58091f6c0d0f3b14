"""Looking up synonyms in a MyThes thesaurus, or in WordNet with its rules for base forms."""

import re
from collections.abc import Iterator
from pathlib import Path

from mtassay.core.errors import InputError
from mtassay.text.decoding import decode, read_bytes, read_lines

# The endings that WordNet's Morphy replaces in each part of speech.
_ENDINGS = {
    "noun": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "verb": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "adj": "er: est: er:e est:e",
    "adv": "",
}
_ALL_RULES = [
    (part, *rule.split(":")) for part, rules in _ENDINGS.items() for rule in rules.split()
]
# By the ending's last letter.
_RULES = {last: [rule for rule in _ALL_RULES if rule[1][-1] == last] for last in "sndgrt"}

_ENTRY = re.compile(r"^([^|\n]+)\|(\d+)[ \t]*$", re.MULTILINE)
_NOTE = re.compile(r"\s*\([^)]*\)\s*")
# Notes by which the usual thesauri mark an opposite, or a broader or merely related word.
_NO_SYNONYM = re.compile(
    r"\((?:ant[oóô]n|generic|similar|related|oberbegriff|gegen|hyper|hiper|opak)",
    re.IGNORECASE,
)


class WordNet:
    def __init__(self, folder: Path) -> None:
        # A word's sets of synonyms, numbered, by part of speech; and its irregular bases likewise.
        self._synsets: dict[str, dict[str, list[int]]] = {part: {} for part in _ENDINGS}
        self._listed: dict[str, list[int]] = {}
        self._irregular: dict[str, dict[str, list[str]]] = {}
        for number, (part, (index, irregular)) in enumerate(self.files(folder).items()):
            for word, offsets in _index_entries(index):
                self._synsets[part][word] = [offset * len(_ENDINGS) + number for offset in offsets]
                self._listed.setdefault(word, []).extend(self._synsets[part][word])
            lines = read_lines(irregular) if irregular.is_file() else []
            for words in filter(None, map(str.split, lines)):
                self._irregular.setdefault(words[0], {})[part] = words[1:]

    @staticmethod
    def files(folder: Path) -> dict[str, tuple[Path, Path]]:
        """Each part of speech's index and list of irregular forms."""
        for home in (folder, folder / "dict"):
            files = {part: (home / f"index.{part}", home / f"{part}.exc") for part in _ENDINGS}
            if found := {part: paths for part, paths in files.items() if paths[0].is_file()}:
                return found
        raise InputError("is not a WordNet database: name the folder that holds index.noun", folder)

    def synsets(self, word: str) -> list[int]:
        """The sets that hold this very word."""
        return self._listed.get(word, [])

    def base_synsets(self, word: str) -> list[int]:
        """The sets that hold a base form of the word."""
        irregular = self._irregular.get(word, {})
        bases = [(part, base) for part, forms in irregular.items() for base in forms]
        for part, ending, replacement in _RULES.get(word[-1], ()):
            if word.endswith(ending) and part not in irregular:
                bases.append((part, word.removesuffix(ending) + replacement))
        return [synset for part, base in bases for synset in self._synsets[part].get(base, ())]


def _index_entries(path: Path) -> Iterator[tuple[str, list[int]]]:
    for number, line in enumerate(read_lines(path), 1):
        fields = line.split()
        # The lines of the licence have no part of speech.
        if fields[1:2] in (["n"], ["v"], ["a"], ["r"]) and fields[2:3] and fields[2].isdecimal():
            try:
                yield fields[0], list(map(int, fields[-int(fields[2]) :]))
            except ValueError:
                raise InputError("is not a line of a WordNet index", path, number) from None


class Thesaurus:
    """A MyThes file: its encoding, then `word|count` and as many lines of `part|synonym|...`."""

    def __init__(self, path: Path) -> None:
        data = read_bytes(path)
        declared = data[: data.find(b"\n")].decode("ascii", "ignore").strip()
        if not re.fullmatch(r"[\w-]{3,24}", declared) or path.suffix == ".idx":
            raise InputError("is not a MyThes .dat file, whose first line names its encoding", path)
        self._text = decode(data, path, encoding=declared.lower().removeprefix("microsoft-"))[0]
        self._entries: dict[str, list[slice]] = {}
        entries = [(found[1], *found.span()) for found in _ENTRY.finditer(self._text)]
        if not entries:
            raise InputError("has no entry of the form word|count", path)
        stops = [start for _, start, _ in entries[1:]] + [len(self._text)]
        for (word, _, start), stop in zip(entries, stops, strict=True):
            self._entries.setdefault(word.strip().lower(), []).append(slice(start, stop))

    def synonyms(self, word: str) -> set[str]:
        lines = "\n".join(self._text[part] for part in self._entries.get(word, ())).split("\n")
        listed = (item for line in lines for item in line.split("|")[1:])
        return {
            _NOTE.sub(" ", item).strip().lower() for item in listed if not _NO_SYNONYM.search(item)
        }
