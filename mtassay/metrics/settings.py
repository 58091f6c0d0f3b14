"""`[scoring]` in `mtassay.toml`: the metrics, their options, and TERp's costs and word lists."""

import math
from pathlib import Path

from mtassay.core.errors import unknown_name
from mtassay.core.settings import Section
from mtassay.text.languages import base_language

TOKENISERS = ("13a", "intl", "zh", "ja-mecab", "ko-mecab", "char", "none")
# Each of BLEU's smoothing methods, with the default of its value where it takes one.
SMOOTHING = {"exp": None, "floor": 0.1, "add-k": 1.0, "none": None}
MAX_CHRF_ORDER = 20
MAX_COST = 10


class EditCosts(Section, frozen=True):
    """`[scoring.matching.costs]`: the cost of an edit of each class; TERp-A's by default."""

    mis: float = 1.4269364675533365
    ext: float = 0.2588527567630183
    lex: float = 1.5565478292505814
    inf: float = 0.0
    reo: float = 0.5620538767397316
    syn: float = 0.0

    def __post_init__(self) -> None:
        for name in self.__struct_fields__:
            if not 0 <= getattr(self, name) <= MAX_COST:
                raise ValueError(f"the cost {name} must be from 0 to {MAX_COST}")


class WordLists(Section, frozen=True):
    """`[scoring.matching.languages.<code>]`: the files for one target language."""

    # A WordNet database's folder, and a MyThes thesaurus's .dat file.
    wordnet: Path | None = None
    thesaurus: Path | None = None
    # A phrase table or a PPDB file.
    paraphrases: Path | None = None
    # Words, one on each line, that TERp does not shift by themselves.
    stop_words: Path | None = None


class MatchingSettings(WordLists, frozen=True):
    """`[scoring.matching]`. Its files apply to every language, but `wordnet` only to English."""

    # Whether lemmas, stems and Arabic's spelling variants match.
    inflections: bool = True
    costs: EditCosts = EditCosts()
    languages: dict[str, WordLists] = {}  # noqa: RUF012 (msgspec copies it)

    def __post_init__(self) -> None:
        for code in self.languages:
            if not 2 <= len(base_language(code)) <= 3:
                raise ValueError(f"unknown language '{code}'; write a code such as cs, de or pt_BR")


class ScoringSettings(Section, frozen=True):
    """`[scoring]`. The options have sacrebleu's names, and None means by the target language."""

    # None means every lexical metric, and COMET where its extra is installed.
    metrics: tuple[str, ...] | None = None
    # Post-edits that serve as references for every engine, beside the human references.
    references: tuple[str, ...] = ()
    # These four are BLEU's.
    tokenize: str | None = None
    lowercase: bool = False
    smooth_method: str = "exp"
    smooth_value: float | None = None
    chrf_char_order: int = 6
    # None means 0 for chrf and 2 for chrf++.
    chrf_word_order: int | None = None
    chrf_beta: float = 2.0
    chrf_lowercase: bool = False
    chrf_whitespace: bool = False
    # WER and PER count TER's tokens, so these four are theirs too.
    ter_case_sensitive: bool = False
    ter_normalized: bool | None = None
    ter_no_punct: bool = False
    ter_asian_support: bool | None = None
    matching: MatchingSettings = MatchingSettings()

    def __post_init__(self) -> None:
        if self.tokenize is not None and self.tokenize not in TOKENISERS:
            raise ValueError(f"tokenize must be one of {', '.join(TOKENISERS)}: '{self.tokenize}'")
        if self.smooth_method not in SMOOTHING:
            raise ValueError(unknown_name("smooth_method", self.smooth_method, SMOOTHING))
        if self.smooth_value is not None and SMOOTHING[self.smooth_method] is None:
            raise ValueError("smooth_value needs the smooth_method 'floor' or 'add-k'")
        if not 0 <= (self.smooth_value or 0) < math.inf:
            raise ValueError("smooth_value must be 0 or more")
        if not 1 <= self.chrf_char_order <= MAX_CHRF_ORDER:
            raise ValueError(f"chrf_char_order must be from 1 to {MAX_CHRF_ORDER}")
        if not 0 <= (self.chrf_word_order or 0) <= MAX_CHRF_ORDER:
            raise ValueError(f"chrf_word_order must be from 0 to {MAX_CHRF_ORDER}")
        if not 0 < self.chrf_beta < math.inf:
            raise ValueError("chrf_beta must be above 0")
