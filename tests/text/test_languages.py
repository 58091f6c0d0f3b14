import pytest

from mtassay import InputError
from mtassay.text.languages import language_code, language_pair, parse_languages


@pytest.mark.parametrize(
    ("typed", "code"),
    [("EN", "en"), ("PT_br", "pt_BR"), ("deu", "de"), ("zh-Hans", "zh_Hans"), ("slk_Latn", "sk")],
)
def test_language_code(typed, code):
    assert language_code(typed) == code


@pytest.mark.parametrize(
    ("typed", "pair"),
    [
        ("EN-sk", ("en", "sk")),
        ("en_uk", ("en", "uk")),
        ("en-pt_BR", ("en", "pt_BR")),
        ("en-pt-BR", ("en", "pt_BR")),
        ("en-US-pt-BR", ("en_US", "pt_BR")),
    ],
)
def test_language_pair(typed, pair):
    assert language_pair(typed) == pair


@pytest.mark.parametrize("typed", ["en-cz", "en", "", "en-und", "en-pt-br"])
def test_an_unknown_or_unclear_pair_is_refused(typed):
    with pytest.raises(InputError):
        language_pair(typed)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sk", (None, "sk")),
        ("en-sk", ("en", "sk")),
        ("ZH-DE", ("zh", "de")),
        ("pt-BR", (None, "pt_BR")),
        ("PT-BR", (None, "pt_BR")),
        ("ZH-TW", (None, "zh_TW")),
        ("de-ch", (None, "de_CH")),
        ("zh-cn", (None, "zh_CN")),
        ("en-pt_BR", ("en", "pt_BR")),
    ],
)
def test_a_pair_or_a_target_language(text, expected):
    assert parse_languages(text) == expected
