"""The regular expressions that define a word, for each feature that has its own definition.

They differ, and each decides published numbers. The metrics that follow sacrebleu use its
tokenisers instead: see `tokenisers`.
"""

import re

import regex

# Word counts: letters and digits with their marks and joiners, as in don't, e-mail and 3.5.
COUNTED_WORD = regex.compile(
    r"[\p{L}\p{N}](?:[\p{L}\p{N}\p{M}\u200c\u200d]+|['-](?=[\p{L}\p{N}])|(?<=\d)[.,:](?=\d))*"
)


# TERp, METEOR and the error classes: tercom's normalisation, for every script's punctuation.
TERP_WORD = regex.compile(
    r"""
      (?: \p{L}\. ){2,}                              # u.s.
    | & (?: quot | amp | lt | gt | apos | \#39 ) ;
    | (?<= \w ) ['’] [sS] \b
    | \w+ (?: (?: (?<= \d ) [.,] (?= \d )            # 3.5
                | (?<! \d ) -                        # well-known, but 10 - 12
                | ['’] (?! [sS] \b ) ) \w+ )*        # don't
    | .
    """,
    regex.VERBOSE | regex.DOTALL,
)

# The quality checks: letters with their marks, and no digits.
CHECKED_WORD = regex.compile(r"\p{L}[\p{L}\p{M}\u00ad\u200c\u200d]*+(?:['’][\p{L}\p{M}]++)*+")
# The quality checks, in scripts with no spaces: about as many characters as a word has.
UNSPACED_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|[\p{Thai}\p{Lao}\p{Khmer}]{1,5}"
)

# The check for repetition, in the source.
REPEATED_WORD = regex.compile(r"\w+")

# The input of the Hunalign program.
HUNALIGN_TOKEN = re.compile(r"\w+|[^\w\s]")

# Comparing a live engine's answers: each character of an unspaced Asian script is a token.
PROBE_TOKEN = re.compile(r"[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]|\w+|\S")
# Reference lengths: words lie between spaces, and each of these is one too. It is given to Arrow.
UNSPACED_CHARACTER = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
