"""Which tokeniser each lexical metric uses, given the settings and the target language."""

from mtassay.metrics.settings import ScoringSettings
from mtassay.text.languages import base_language
from mtassay.text.tokenisers import Tokeniser, sacrebleu_tokeniser, tercom_tokeniser

BLEU_TOKENISERS = {"zh": "zh", "ja": "ja-mecab", "ko": "ko-mecab"}
UNSPACED_LANGUAGES = ("zh", "ja")
WHITESPACE = Tokeniser("none")


def bleu_tokeniser(settings: ScoringSettings, language: str | None) -> Tokeniser:
    name = settings.tokenize or BLEU_TOKENISERS.get(base_language(language or ""), "13a")
    return sacrebleu_tokeniser(name, settings.lowercase)


def ter_tokeniser(settings: ScoringSettings, language: str | None) -> Tokeniser:
    """TER's tokens, which WER and PER count too. The name is their part of a signature."""
    unspaced = base_language(language or "") in UNSPACED_LANGUAGES
    normalized = unspaced if settings.ter_normalized is None else settings.ter_normalized
    asian = unspaced if settings.ter_asian_support is None else settings.ter_asian_support
    no_punct, lowercase = settings.ter_no_punct, not settings.ter_case_sensitive
    name = (
        f"{case(lowercase)}|tok:tercom|norm:{yes_no(normalized)}"
        f"|punct:{yes_no(not no_punct)}|asian:{yes_no(asian)}"
    )
    return tercom_tokeniser(name, lowercase, normalized, no_punct, asian)


def case(lowercase: bool) -> str:
    return "case:lc" if lowercase else "case:mixed"


def yes_no(flag: bool) -> str:
    return "yes" if flag else "no"
