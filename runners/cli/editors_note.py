"""An explanation laid out as an editor's note."""

import re
from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.table import Table
from rich.text import Text

from subtroupe.events.values import Candidate, Evidence, ranges
from subtroupe.projections.explanation import SentenceExplanation
from subtroupe.runners.cli.terminal import count, printable
from subtroupe.runners.why import Explanation
from subtroupe.subtitles.document import clock
from subtroupe.subtitles.languages import language_name

Row = tuple[str, Text | Table]
_MOST_SETBACKS = 3


def print_note(explanation: Explanation) -> None:
    console, e = Console(), explanation
    if not console.is_terminal:
        console.width = 100
    languages = f"{language_name(e.source_language)} → {language_name(e.language)}"
    is_film = not re.match(r"S\d|\d{4}-", e.episode)
    title = e.episode if is_film else f"{e.series} {e.episode}"
    heading = f"{title} · cue {e.cue} · {clock(e.start_ms)} · {languages}"
    table = _grid("cyan", padding=2)
    for label, text in _rows(explanation):
        table.add_row(label, text)
    for line in console.render_lines(_text(heading, "bold"), pad=False) + console.render_lines(
        table, pad=False
    ):
        text = Text.assemble(*((segment.text, segment.style or "") for segment in line))
        text.rstrip()
        console.print(text)


def _rows(explanation: Explanation) -> Iterator[Row]:
    yield "Source", _text(explanation.source.replace("\n", " / "))
    yield "Final", _text(explanation.final.replace("\n", " / "), "bold")
    if explanation.flags:
        yield "Flagged", _text("; ".join(flag.detail for flag in explanation.flags), "yellow")
    if not explanation.sentences:
        yield "", _text(f"It was copied, as {explanation.copied_as}.")
    for told in explanation.sentences:
        yield "", Text()
        if len(explanation.sentences) > 1 or len(told.sentence.cues) > 1:
            spread = f"cue{'s' * (len(told.sentence.cues) > 1)} {ranges(told.sentence.cues)}"
            yield "Sentence", _text(told.sentence.text) + _text(f" ({spread})", "dim")
        if repeats := told.sentence.repeats:
            yield "Repeated", _text(f"in {count(len(repeats), 'more cue')}, and translated once")
        if told.edition != explanation.edition:
            yield "Reused", _text(f"unchanged since edition {told.edition}, where this was decided")
        yield from _sentence_rows(told)


def _sentence_rows(told: SentenceExplanation) -> Iterator[Row]:
    sentence = told.sentence
    yield "Budget", _text(f"{sentence.max_chars} characters in {sentence.seconds:g} s")
    setting = [told.speaker and f"{told.speaker} speaks.", told.scene.note if told.scene else ""]
    notes = [" ".join(setting).strip()] if any(setting) else []
    yield from _labelled(
        "Brief", map(_text, notes + [f"{p.kind}: {p.note}" for p in told.pointers])
    )
    yield from _labelled("Memory", list(_memory(told)) or [_text("nothing bore on it", "dim")])
    if route := told.route:
        yield (
            "Route",
            _text(f"{route.kind}, because {route.reason} → {', '.join(route.translators)}"),
        )
    if told.candidates:
        yield "Candidates", _candidates(told.candidates)
    changes = (
        _text(f"{edit.role}: ")
        + _text(edit.after, "bold")
        + _text(f" ({edit.note})" * bool(edit.note), "dim")
        for edit in told.edits
    )
    yield from _labelled("Changes", list(changes) or [_text("none after judging", "dim")])
    setbacks = dict.fromkeys(
        f"{s.role}: {s.reason}" + f" ({s.text})" * bool(s.text) for s in told.setbacks
    )
    yield from _labelled("Turned down", map(_text, list(setbacks)[:_MOST_SETBACKS]))
    if told.final is None:
        yield "Outcome", _text("no usable translation, so the source text stands", "red")
    yield "Made with", _text(f"{told.model}, {told.preset}, prompt version {told.prompt_version}")
    yield "Cost", _text(f"{told.usd:.4f} USD, its share of {count(len(told.calls), 'call')}")


def _candidates(candidates: list[Candidate]) -> Table:
    """Translators who wrote the same words share an entry."""
    table = _grid("green", padding=1)
    for place, text in enumerate(dict.fromkeys(candidate.text for candidate in candidates)):
        same = [candidate for candidate in candidates if candidate.text == text]
        first = same[0]
        authors = ", ".join(c.translator + " (rescue)" * (c.attempt > 1) for c in same)
        score = "–" if first.score is None else f"{first.score:.1f}"
        remarks = [first.critique.rstrip("."), *(finding.detail for finding in first.findings)]
        verdict = ": ".join(filter(None, [authors, "; ".join(filter(None, remarks))]))
        table.add_row(f"{' ' if place else '✓'} {score}", _text(text))
        table.add_row("", _text(verdict, "dim"))
    return table


def _grid(label_style: str, padding: int) -> Table:
    table = Table.grid(padding=(0, padding))
    table.add_column(style=label_style, no_wrap=True)
    table.add_column(overflow="fold")
    return table


def _memory(told: SentenceExplanation) -> Iterator[Text]:
    memory = told.memory
    for term in memory.terms:
        yield _text(f"{term.source} → {term.target}") + _origin(term.evidence)
    if memory.characters:
        yield _text(", ".join(f"{person.name} ({person.gender})" for person in memory.characters))
    if memory.addresses:
        yield _text(", ".join(f"{a.speaker} to {a.listener}: {a.form}" for a in memory.addresses))


def _origin(evidence: Evidence) -> Text:
    return _text(f" (locked at {evidence.episode} cue {evidence.cue} by {evidence.origin})", "dim")


def _labelled(label: str, texts: Iterable[Text]) -> Iterator[Row]:
    return ((label * (place == 0), text) for place, text in enumerate(texts))


def _text(text: str, style: str = "") -> Text:
    return Text.assemble((printable(text), style))
