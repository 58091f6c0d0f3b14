"""Each error gives exactly its finding, and text that only looks wrong gives none."""

import math

import pytest

from mtassay import check
from mtassay.quality.spelling.dictionaries import find_dictionaries

WEIGHTS = {"critical": 1, "major": 0.5, "minor": 0.1}
GERMAN = "Das ist ein Satz."


def found(text, language="en", source=None, **options):
    if language in ("de", "sk", "fr", "cs", "el", "ar") and not find_dictionaries(language):
        pytest.skip(f"hunspell-{language} is not installed")
    report = check(text, language, source, **options)
    return [(f.kind, report.texts[f.segment - 1][f.start : f.end]) for f in report.findings]


# The text, its error, the finding's kind and severity, and the corrected text.
EXAMPLES = [
    ("Maria said he was late.", "he", "inconsistency critical", "Maria said she was late."),
    ("Maria left. He was sad.", "He", "inconsistency critical", "Maria left. She was sad."),
    ("John lost her keys.", "her", "inconsistency critical", "John lost his keys."),
    ("She bought three item.", "item", "inconsistency critical", "She bought three items."),
    ("three item", "item", "inconsistency critical", "three items"),
    ("We own 12 new car now.", "car", "inconsistency critical", "We own 12 new cars now."),
    ("I need one tickets.", "tickets", "inconsistency critical", "I need one ticket."),
    ("We recieve mail.", "recieve", "misspelling major", "We receive mail."),
    ("It is neccesary.", "neccesary", "misspelling major", "It is necessary."),
    ("Teh ferry left.", "Teh", "misspelling major", "The ferry left."),
    ("I want to to go.", "to to", "duplication major", "I want to go."),
    (
        "Go to the to the to the port.",
        "to the to the to the",
        "duplication major",
        "Go to the port.",
    ),
    ("M&aria left.", "M&aria", "typographical minor", "Maria left."),
    ("The fe;rry left.", "fe;rry", "typographical minor", "The ferry left."),
    ("Yes,, it left.", ",,", "typographical minor", "Yes, it left."),
    ("It&#39;s late.", "&#39;", "typographical minor", "It's late."),
    ("Maria came, and maria left.", "maria", "casing minor", "Maria came, and Maria left."),
    ("We saw london.", "london", "casing minor", "We saw London."),
    ("THe ferry left.", "THe", "casing minor", "The ferry left."),
    ("I will go withyou.", "withyou", "whitespace minor", "I will go with you."),
    ("The  ferry left.", "  ", "whitespace minor", "The ferry left."),
    ("Yes , it left.", " ,", "whitespace minor", "Yes, it left."),
    ("Yes,it left.", ",", "whitespace minor", "Yes, it left."),
    ("It left.We stayed.", ".", "whitespace minor", "It left. We stayed."),
    ("It left ( at dawn).", "( ", "whitespace minor", "It left (at dawn)."),
    ("The govern ment fell.", "govern ment", "whitespace minor", "The government fell."),
]


@pytest.mark.parametrize("source", [None, GERMAN])
@pytest.mark.parametrize(("text", "error", "label", "corrected"), EXAMPLES)
def test_an_error_gives_one_finding_whose_fix_corrects_it(text, error, label, corrected, source):
    report = check(text, "en", source)
    (finding,) = report.findings
    assert (text[finding.start : finding.end], f"{finding.kind} {finding.severity}") == (
        error,
        label,
    )
    assert report.qualities[0] == pytest.approx(1 + 4 * math.exp(-0.7 * WEIGHTS[finding.severity]))
    assert text[: finding.start] + finding.fix + text[finding.end :] == corrected
    assert check(corrected, "en", source).findings == []


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "It left (at dawn.", ("typographical", "(")),
        ("en", "It left (at dawn].", ("typographical", "]")),
        ("en", 'She said "yes and left.', ("typographical", '"')),
        ("en", "The qwzxv left.", ("misspelling", "qwzxv")),
        ("de", "Er sagte „ja und ging.", ("typographical", "„")),
        ("de", "Er liest die die Zeitung.", ("duplication", "die die")),
        ("en", "She was seven year old.", ("inconsistency", "year")),
        ("de", "Er liest die zeitung.", ("casing", "zeitung")),
        ("de", "Kannst du kommen, wenn Sie Zeit haben?", ("inconsistency", "Sie")),
        ("fr", "Tu peux venir si vous voulez.", ("inconsistency", "vous")),
        ("fr", "Il part , demain.", ("whitespace", " ,")),
        ("sk", "Ty to vieš, ale vy nie.", ("inconsistency", "vy")),
        ("sk", "Vláda schválila rozpočte a zákkon.", ("misspelling", "zákkon")),
        ("zh", "船开了船开了船开了。", ("duplication", "船开了船开了船开了")),
    ],
)
def test_errors_in_several_languages(language, text, expected):
    assert found(text, language) == [expected]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "He said that he had had enough, and that that was that."),
        ("en", "Maria saw him, and John thanked her for it."),
        ("en", "John came. Maria said he was late."),
        ("en", "Maria told the doctor that he was wrong."),
        ("en", 'Maria said: "He is late."'),
        ("en", "It is a three item list, a ten minute walk and a 60 percent chance."),
        ("en", "Chapter 3 deals with two sheep, and no one knows why the two agree."),
        ("en", "AT&T sells R&D and/or iPhones at www.example.com/a,b or sales@example.org."),
        ("en", 'Choose 1) tea or 2) coffee :) on a 24" screen, e.g. at 10:30 p.m. in the U.S.'),
        ("en", "The colour and the color of Hohenmoor, Bora Bora and the Bank of Italy's tower."),
        ("en", "Hello {name}, you have %d new <b>file(s)</b> in report.txt..."),
        ("de", "Die Frau, die die Zeitung liest, sagte: „Das Essen ist gut.“"),
        ("de", "Sie kommt morgen, und du siehst die Lehrer*innen im Donaudampfschiff."),
        ("de", "Die Wellnessanwendungen helfen der Sonderziehungsgruppe."),
        ("fr", "Il a dit : « Nous nous levons tôt ! » ; as-tu un rendez-vous ?"),
        ("el", "Η λεπτομέρειά του είναι μεγαλύτερη από ό,τι νόμιζα."),
        ("ar", 'قال: "ذَهَبَ الولد إلى المدرسة"، ثم عاد.'),
        ("zh", "他说：“谢谢（你）。”我们看看。"),
        ("hi", "वह धीरे धीरे चलता है।"),
    ],
)
def test_conventions_are_respected(language, text):
    assert found(text, language) == []


@pytest.mark.parametrize(
    ("source", "text", "expected"),
    [
        ("It costs 45 euros.", "Es kostet 54 Euro.", [("number", "54")]),
        ("It weighs 1.5 kg.", "Es wiegt 15 kg.", [("number", "15")]),
        ("It sank in 1912.", "Es sank.", [("number", "Es sank.")]),
        ("It costs 1,736.50 or 2.5 million.", "Es kostet 1.736,50 oder 2 500 000.", []),
        ("At 3 p.m. it was 10 miles away.", "Um 15:00 Uhr war es 16 km entfernt.", []),
        ("It is 200 miles, or 550 pounds.", "Es sind 300 km oder 249 Kilo.", []),
        ("It is 200 miles.", "Es sind 329 km.", [("number", "329")]),
        ("It left in the 1930s.", "Sie fuhr in den 1950er Jahren ab.", [("number", "1950")]),
        ("It left in the 1800s.", "Sie fuhr im 19. Jahrhundert ab.", []),
        ("We saw 12 boats in the 1990s.", "Wir sahen zwölf Boote in den 90ern.", []),
        ("Hello, {name}!", "Hallo, {Name}!", [("placeholder", "{Name}")]),
        ("%s has %d files.", "%2$d Dateien hat %1$s.", []),
        ("Delete %s?", "Löschen?", [("placeholder", "Löschen?")]),
        ("Press <b>Save</b>.", "Speichern.", [("tag", "Speichern.")]),
        (
            "See https://example.org/a.",
            "Siehe https://example.org/b.",
            [("url", "https://example.org/b")],
        ),
        ("The ferry has gone.", "The ferry has gone.", [("untranslated", "The ferry has gone.")]),
        ("Barack Obama", "Barack Obama", []),
        ("The ferry has gone 45 times.", "", [("empty", "")]),
        ("Sturgeon spoke.", "Sturgoen sprach.", [("misspelling", "Sturgoen")]),
        ("It is on YouTube.", "Es ist auf Youtube.", [("misspelling", "Youtube")]),
        ("Sturgeon's plan failed.", "Sturgeons Plan scheiterte.", []),
        ("The ferry left.", "die Fähre fuhr ab.", [("casing", "die")]),
        ("It left (at  dawn dawn.", "Sie fuhr (am  Morgen Morgen.", []),
    ],
)
def test_what_the_source_allows(source, text, expected):
    assert found(text, "de", source, source_language="en") == expected


def test_a_pronoun_that_the_source_has_too_is_not_reported():
    assert found("Maria said he was late.", "en", "Maria sagte, er sei spät.") == []


def test_address_must_agree_within_an_article_only():
    texts = ["Hast du Zeit?", "Ich rufe dich an.", "Haben Sie Zeit?"]
    assert found(texts, "de", articles="aaa") == [("inconsistency", "Sie")]
    assert found(texts, "de", articles="aab") == []


def test_a_quotation_may_run_over_several_segments():
    texts = ['She said: "It is late.', "The ferry has gone.", 'We must wait."']
    assert found(texts) == []
    assert found(texts, articles="aab") == [("typographical", '"')] * 2


def test_a_long_loop_is_one_finding():
    assert [kind for kind, _ in found("It left" + " the old port" * 500)] == ["duplication"]
