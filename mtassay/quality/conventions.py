"""Each language's writing conventions and short word lists, which the checks must allow for."""

from dataclasses import dataclass


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Many languages make new words with these.
PREFIXES = word_set(
    "anti astro auto bio cyber eco eko euro foto geo hyper inter kyber macro makro mega micro "
    "mikro mini multi nano neo neuro non photo pseudo semi super trans ultra video"
)


@dataclass(frozen=True)
class Conventions:
    # Marks that may have a space before them.
    spaced_marks: str = ""
    # Whether spaces separate the words.
    spaced: bool = True
    capitalises_nouns: bool = False
    # Whether new words are freely made by joining old ones.
    compounds: bool = False
    prefixes: frozenset[str] = frozenset()
    # Whether the dictionary's affix rules also accept many strings that are not words.
    lax_dictionary: bool = False
    # Whether the frequency list has practically every word that is written in lower case.
    lists_all_words: bool = False
    # Words that grammar puts twice in a row.
    doubled_words: frozenset[str] = frozenset()
    # Words that are doubled only where a clause begins: "die Frau, die die Zeitung liest".
    doubled_at_clause_start: frozenset[str] = frozenset()
    # Whether doubling a word is a regular way to form plurals or emphasis.
    reduplicates: bool = False
    # Forms of address. One in lower case matches any case; one with a capital needs it.
    informal: frozenset[str] = frozenset()
    formal: frozenset[str] = frozenset()
    masculine: frozenset[str] = frozenset()
    feminine: frozenset[str] = frozenset()


_COMPOUNDING = Conventions(
    compounds=True, doubled_words=word_set("det den de som at att for för om er är")
)
_UNSPACED = Conventions(spaced=False, spaced_marks=",.;:!?")
_REDUPLICATING = Conventions(reduplicates=True)

_CONVENTIONS = {
    "en": Conventions(
        lists_all_words=True,
        doubled_words=word_set("had that very so no really many long far"),
        masculine=word_set("he him his"),
        feminine=word_set("she her"),
    ),
    "de": Conventions(
        capitalises_nouns=True,
        prefixes=word_set(
            "auseinander davon entlang herab heran herauf heraus herein herum herunter hervor "
            "hinab hinauf hinaus hinein hinunter hoch neu selbst voll vorbei weg weiter zurück "
            "zusammen"
        ),
        compounds=True,
        doubled_words=word_set("sie sehr ganz"),
        doubled_at_clause_start=word_set("der die das den dem"),
        informal=word_set("du dich dir dein deine deinem deinen deiner deines"),
        formal=word_set("Sie Ihnen Ihr Ihre Ihrem Ihren Ihrer Ihres"),
        masculine=word_set("er ihn ihm seine seinen seinem seiner"),
    ),
    "fr": Conventions(
        spaced_marks=";:!?",
        doubled_words=word_set("nous vous très faire en"),
        informal=word_set("tu te toi ta tes"),
        formal=word_set("vous votre vos"),
        masculine=word_set("il"),
        feminine=word_set("elle"),
    ),
    "sk": Conventions(
        prefixes=word_set("polo proti samo severo juho spolu viac vysoko znovu"),
        doubled_words=word_set("veľmi tak"),
        informal=word_set(
            "ty ťa teba tebe tebou ti tvoj tvoja tvoje tvojho tvojej tvoju tvojom tvojich tvojím "
            "tvojim tvojou máš môžeš chceš vieš musíš budeš"
        ),
        formal=word_set(
            "vy vás vám vami váš vaša vaše vášho vašej vašu vašom vašich vaším vašim vašou ste "
            "máte môžete chcete viete musíte budete"
        ),
    ),
    "cs": Conventions(
        prefixes=word_set("polo proti samo severo jiho spolu více vysoko znovu"),
        doubled_words=word_set("velmi moc je se tak"),
        # "ty" and "ti" also mean "those".
        informal=word_set(
            "tě tebe tobě tebou tvůj tvá tvoje tvé tvého tvou tvoji tvém tvých tvým jsi máš můžeš "
            "chceš víš musíš budeš"
        ),
        formal=word_set(
            "vy vás vám vámi váš vaše vašeho vaší vaši vašem vašich vaším vašim jste máte můžete "
            "chcete víte musíte budete"
        ),
    ),
    "es": Conventions(
        doubled_words=word_set("muy"),
        informal=word_set("tú ti contigo tu tus"),
        formal=word_set("usted"),
        masculine=word_set("él"),
        feminine=word_set("ella"),
    ),
    "it": Conventions(
        doubled_words=word_set("se via piano man molto poco quasi passo così"),
        informal=word_set("tu ti tuo tua tuoi tue"),
        formal=word_set("Lei Suo Sua Suoi Sue"),
        masculine=word_set("lui"),
        feminine=word_set("lei"),
    ),
    "nl": Conventions(
        compounds=True,
        doubled_words=word_set("dat die je het zijn ze er"),
        informal=word_set("jij jou jouw"),
        formal=word_set("u uw"),
        masculine=word_set("hij hem"),
    ),
    "ru": Conventions(
        informal=word_set("ты тебя тебе тобой твой твоя твоё твое твои твоего твоей твою"),
        formal=word_set("вы вас вам вами ваш ваша ваше ваши вашего вашей вашу"),
        masculine=word_set("он"),
        feminine=word_set("она"),
    ),
    # The possessive after a noun is spelt as the article of the next.
    "el": Conventions(doubled_words=word_set("του της τους σιγά πολύ")),
    "ar": Conventions(lax_dictionary=True),
    "pt": Conventions(doubled_words=word_set("se muito")),
    **dict.fromkeys(("sv", "da", "nb", "nn", "no", "is", "fi", "et", "hu", "af"), _COMPOUNDING),
    **dict.fromkeys(("zh", "ja", "yue", "th", "lo", "km", "my", "bo"), _UNSPACED),
    **dict.fromkeys(("id", "ms", "vi", "tr", "hi", "bn", "ur", "sw", "fil"), _REDUPLICATING),
}


def conventions_of(language: str | None) -> Conventions:
    return _CONVENTIONS.get(language or "", Conventions())


def pronouns(language: str | None, gender: str) -> frozenset[str]:
    """Return a language's masculine or feminine pronouns; all languages' if it is unknown."""
    known = [conventions_of(language)] if language else _CONVENTIONS.values()
    return frozenset().union(*(getattr(conventions, gender) for conventions in known))
