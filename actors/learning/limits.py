"""What a policy may be, whether a model proposed it or a file held it."""

from collections.abc import Iterable, Sequence

import regex

from subtroupe.actors.router import DEFAULT_ROUTES
from subtroupe.actors.tools.kit import TOOLS
from subtroupe.actors.translator import TRANSLATORS
from subtroupe.events.lessons import Casting, Rule
from subtroupe.subtitles.inline_tags import untagged

MOST_RULES = 10
MOST_RULE_CHARS = 240
LEAST_TRANSLATORS = 2
_WHOLE_LINE_WORDS = 4  # A shorter line is refused only as a quotation: "I know" is also English.
_RUN_WORDS = 6
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|\w+")
_QUOTED = regex.compile(r"""["“„«»「『`]([^"“”„«»」』`]+)["“”«»」』`]|(?<!\w)['‘](.+?)['’](?!\w)""")


def fault_in_rules(translator: str, rules: Sequence[Rule]) -> str | None:
    if translator not in TRANSLATORS:
        return f"{translator!r} is not a translator"
    if not 1 <= len(rules) <= MOST_RULES:
        return f"a translator has from 1 to {MOST_RULES} rules"
    if not all(1 <= len(rule.text) <= MOST_RULE_CHARS for rule in rules):
        return f"a rule has from 1 to {MOST_RULE_CHARS} characters"
    return None


def fault_in_casting(route: str, casting: Casting) -> str | None:
    if route not in DEFAULT_ROUTES:
        return f"{route!r} is not a class of route"
    for what, names, known in (
        ("translator", casting.translators, TRANSLATORS),
        ("tool", casting.tools, TOOLS),
    ):
        if strange := [name for name in names if name not in known]:
            return f"{strange[0]!r} is not a {what}"
        if len(set(names)) < len(names):
            return f"a {what} is named twice"
    if len(casting.translators) < LEAST_TRANSLATORS:
        return f"a route has at least {LEAST_TRANSLATORS} translators"
    return None


def has_pasted_line(rule: str, lines: Iterable[str]) -> bool:
    """A rule may name a word or a phrase, but it may not give the answer to a line."""
    words = _words(rule)
    quotations = {_words(double or single) for double, single in _QUOTED.findall(rule)}
    runs = {
        words[n : n + size]
        for size in range(_WHOLE_LINE_WORDS, _RUN_WORDS + 1)
        for n in range(len(words) - size + 1)
    }
    return any(
        (len(line) > 1 and line in quotations)
        or any(line[n : n + _RUN_WORDS] in runs for n in range(max(len(line) - _RUN_WORDS, 0) + 1))
        for line in map(_words, map(untagged, lines))
    )


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold()))
