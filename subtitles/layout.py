"""A cue's turns as lines on screen, by the norms of their language."""

import re
from collections.abc import Sequence

from subtroupe.subtitles.breaks import find_breaks
from subtroupe.subtitles.cutting import Slot, break_lines, cut
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.styled import Styled
from subtroupe.subtitles.turns import Turn

# Most players lay a line out from the left, which puts its last punctuation on the wrong side and
# shuffles the words around a Latin name. An embedding overrules them.
_RIGHT_TO_LEFT, _END_OF_EMBEDDING = Styled.plain("\u202b"), Styled.plain("\u202c")


def lines_for(turn: Turn, turns: Sequence[Turn], norms: Norms) -> int:
    """How many it may take. Among other speakers, that is as many as it had."""
    return norms.lines if sum(not other.is_foreign for other in turns) == 1 else turn.lines


def lay_out(
    turns: Sequence[Turn], translations: Sequence[Styled | None], norms: Norms, names: Sequence[str]
) -> Styled:
    """A turn with no translation keeps its words."""
    lines = []
    for turn, translation in zip(turns, translations, strict=True):
        said = turn.words if translation is None else translation
        if _takes_dash(turn, turns, norms):
            said = Styled.join("", [Styled.plain(norms.dash), said])
        if turn.is_foreign:
            own = [said]
        elif turn.cue.is_sign:
            count = min(turn.lines, len(find_breaks(said.text, norms)) + 1)
            own = cut(said, [Slot(1, len(said.text))] * count, norms, names)
        else:
            own = break_lines(said, norms, names, lines_for(turn, turns, norms))
        own = [
            (line if translation is None else directed(line, norms)).within(turn.outer)
            for line in own
        ]
        lines += own if norms.italics or turn.is_foreign else [a.without_kind("i") for a in own]
    return Styled.join("\n", lines)


def directed(line: Styled, norms: Norms) -> Styled:
    return (
        Styled.join("", [_RIGHT_TO_LEFT, line, _END_OF_EMBEDDING]) if norms.right_to_left else line
    )


def lettered_like(model: Styled, text: str) -> Styled:
    """Gives a text the markup that another has at the same share of its length."""
    changes = [n for n in range(1, len(model.text)) if model.marks[n] != model.marks[n - 1]]
    by_word = all(" " in model.text[n - 1 : n + 1] for n in changes)
    return Styled.of_runs(
        (part[0], model.marks[part.start() * len(model.text) // len(text)])
        for part in re.finditer(r"\S+\s*|\s+" if by_word else ".", text, re.DOTALL)
    )


def _takes_dash(turn: Turn, turns: Sequence[Turn], norms: Norms) -> bool:
    own = [other for other in turns if not other.is_foreign]
    if len(own) > 1 and turn is own[0] and own[1].dashed:
        return norms.dash_on_first_line
    return turn.dashed
