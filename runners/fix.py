"""`fix`: records the user's words for some cues, and writes the file again with them."""

import re
from collections.abc import Callable
from pathlib import Path

import msgspec

from subtroupe.actors.guards.junk import visible
from subtroupe.errors import BadInput
from subtroupe.events.stored import Corrected
from subtroupe.events.values import Finding
from subtroupe.runners.amendment import Amendment, OnWait, amending
from subtroupe.runners.correcting import with_inner_markup
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import store_of
from subtroupe.runners.why import find_cue, original_of
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.reading import MAX_CUE_CHARS


class FixReport(msgspec.Struct):
    output: str
    corrected: list[int]  # The cues.
    flagged: dict[int, tuple[Finding, ...]] = {}  # Of those.
    has_other_edits: bool = False  # Than to words. They stay in the file, and only there.
    not_recorded: list[int] = []  # Cues that answer to no one cue of the source.


def fix(
    file: str | Path,
    cue: int | str | None = None,
    text: str | None = None,
    *,
    settings: Settings | None = None,
    on_wait: OnWait = lambda: None,
) -> FixReport:
    """Takes in any edits that the file has, and with `cue` and `text` one more."""
    if (cue is None) != (text is None):
        raise BadInput("give a cue and its text, or neither to take in the file's edits")

    def type_in(amendment: Amendment) -> list[int]:
        if cue is None:
            return []
        number = find_cue(amendment.edits.theirs, cue).number
        original = original_of(amendment.edits, number)
        _, own = with_inner_markup(original, amendment.finished.delivery)
        amendment.corrector.typed(original.number, checked_text(text or ""), own)
        return [number]

    return _correct(Path(file), type_in, settings, on_wait)


def pick(
    file: str | Path,
    cue: int | str,
    text: str,
    sentence: int = 0,
    *,
    settings: Settings | None = None,
    on_wait: OnWait = lambda: None,
) -> FixReport:
    """Gives the cue's whole sentence this text. `sentence` is its place in `why`'s list."""

    def put_in(amendment: Amendment) -> list[int]:
        sentences = amendment.sentences_of(cue)
        if not 0 <= sentence < len(sentences):
            raise BadInput(f"cue {cue} has no such sentence")
        amendment.corrector.picked(sentences[sentence], checked_text(text).replace("\n", " "))
        return amendment.numbers_now(sentences[sentence].all_cues)

    return _correct(Path(file), put_in, settings, on_wait)


def checked_text(text: str) -> str:
    """A shell makes a line break hard to type, so \\n stands for one."""
    lines = [visible(line) for line in re.split(r"\\[nN]|\r\n?|\n", text)]
    if not untagged("".join(lines)).strip() or len(text) > MAX_CUE_CHARS:
        raise BadInput(f"a cue takes from 1 to {MAX_CUE_CHARS:,} characters")
    return "\n".join(filter(None, lines))


def _correct(
    path: Path,
    change: Callable[[Amendment], list[int]],
    settings: Settings | None,
    on_wait: OnWait,
) -> FixReport:
    with amending(path, store_of(settings), on_wait) as amendment:
        edits, corrector = amendment.edits, amendment.corrector
        taken = [c.number for n, c in edits.reworded.items() if corrector.edited(n, c, edits)]
        # The file's own edits are a step apart, so that undoing this change leaves them.
        steps = [corrector.conclude()]
        changed = change(amendment)
        steps.append(corrector.conclude())
        is_ours = edits.are_only_words and len(taken) == len(edits.reworded)
        report = FixReport(str(path), sorted({*taken, *changed}), has_other_edits=not is_ours)
        left = {cue.number for cue in edits.reworded.values()} - set(report.corrected)
        report.not_recorded = sorted({*left, *edits.unpaired})
        if report.corrected:
            numbered = enumerate(filter(None, steps), amendment.state.users.count)
            amendment.record(*(Corrected(n, *amendment.key, step) for n, step in numbered))
        amendment.write(keep_edits=not is_ours, is_new=bool(report.corrected), overriding=changed)
    flagged = amendment.finished.flagged
    flags = ((n, flagged.get(edits.originals[n].number)) for n in report.corrected)
    report.flagged = {number: found for number, found in flags if found}
    return report
