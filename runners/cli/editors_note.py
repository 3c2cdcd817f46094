"""An explanation laid out as an editor's note."""

import re
from collections.abc import Iterable, Iterator

from rich.table import Table
from rich.text import Text

from subtroupe.actors.tools.kit import AIDS
from subtroupe.events.entries import GLOSSARY, Evidence
from subtroupe.events.values import Candidate, Link, ranges
from subtroupe.projections.explanation import SentenceExplanation
from subtroupe.runners.cli.memory_display import conflict_in_words
from subtroupe.runners.cli.notes import Row, grid, print_rows, styled
from subtroupe.runners.cli.policy_display import origin_of
from subtroupe.runners.cli.terminal import count
from subtroupe.runners.tool_results import asked_in, credit_of, flags_of, found_in
from subtroupe.runners.why import Explanation
from subtroupe.subtitles.corrections import EDITED, KEPT, PICKED, TYPED
from subtroupe.subtitles.document import clock
from subtroupe.subtitles.languages import language_name

_MOST_SETBACKS = 3
_MOST_RESULT_CHARS = 160
_CORRECTED = {
    TYPED: "by you, with `fix` or in review",
    PICKED: "by you, who picked another candidate",
    EDITED: "by you, in an editor",
    KEPT: "it stays as it was, since you corrected another cue of its sentence",
}


def print_note(explanation: Explanation) -> None:
    e = explanation
    languages = f"{language_name(e.source_language)} → {language_name(e.language)}"
    is_film = not re.match(r"S\d|\d{4}-", e.episode)
    title = e.episode if is_film else f"{e.series} {e.episode}"
    heading = f"{title} · cue {e.cue} · {clock(e.start_ms)} · {languages}"
    print_rows(heading, _rows(explanation))


def _rows(explanation: Explanation) -> Iterator[Row]:
    yield "Source", styled(explanation.source.replace("\n", " / "))
    yield "Final", styled(explanation.final.replace("\n", " / "), "bold")
    if explanation.flags:
        yield "Flagged", styled("; ".join(flag.detail for flag in explanation.flags), "yellow")
    if explanation.is_approved:
        yield "Approved", styled("by you", "green")
    if explanation.is_locked:
        yield "Locked", styled("you froze this episode, so no run changes it")
    if correction := explanation.correction:
        yield "Corrected", styled(_CORRECTED[correction.origin], "green")
    elif not explanation.sentences:
        yield "", styled(f"It was copied, as {explanation.copied_as}.")
    for told in explanation.sentences:
        yield "", Text()
        if len(explanation.sentences) > 1 or len(told.sentence.cues) > 1:
            spread = f"cue{'s' * (len(told.sentence.cues) > 1)} {ranges(told.sentence.cues)}"
            yield "Sentence", styled(told.sentence.text) + styled(f" ({spread})", "dim")
        if repeats := told.sentence.repeats:
            yield "Repeated", styled(f"in {count(len(repeats), 'more cue')}, and translated once")
        if explanation.correction and not told.decisions:
            continue
        if explanation.correction:
            yield "Before that", styled(told.final or "no usable translation")
        elif told.edition != explanation.edition:
            yield (
                "Reused",
                styled(f"from edition {told.edition}: its source and what it relied on stand"),
            )
        if told.cause:
            yield "Redone", styled(f"in edition {told.edition}, because {told.cause}")
        yield from _sentence_rows(told, explanation.episode)


def _sentence_rows(told: SentenceExplanation, episode: str) -> Iterator[Row]:
    sentence = told.sentence
    yield "Budget", styled(f"{sentence.max_chars} characters in {sentence.seconds:g} s")
    setting = [told.speaker and f"{told.speaker} speaks.", told.scene.note if told.scene else ""]
    notes = [" ".join(setting).strip()] if any(setting) else []
    yield from _labelled(
        "Brief", map(styled, notes + [f"{p.kind}: {p.note}" for p in told.pointers])
    )
    yield from _labelled("Memory", list(_memory(told)) or [styled("nothing bore on it", "dim")])
    yield from _labelled("Conflict", (styled(conflict_in_words(c)) for c in told.conflicts))
    yield from _labelled("Look-ahead", (_link(a, episode, sentence.id) for a in told.links))
    if route := told.route:
        yield (
            "Route",
            styled(f"{route.kind}, because {route.reason} → {', '.join(route.translators)}"),
        )
    learned = [styled(rule.text) + styled(f" ({origin_of(rule)})", "dim") for rule in told.rules]
    if told.casting:
        origin = origin_of(told.casting) or "from a policy file"
        learned.append(styled("who drafts on this route") + styled(f" ({origin})", "dim"))
    yield from _labelled("Learned", learned)
    yield from _labelled("May use", map(styled, flags_of(told.route)))
    users: dict[tuple[str, str], dict[str, None]] = {}
    for use in told.tools:
        asked = f"{use.tool} {asked_in(use)}".strip()
        found = found_in(use)[: None if use.tool in AIDS else _MOST_RESULT_CHARS]
        users.setdefault((asked, found), {})[use.work.role] = None
    uses = (
        styled(f"{', '.join(roles)}: {asked}") + styled(f" → {found}", "dim")
        for (asked, found), roles in users.items()
    )
    yield from _labelled("Tools", uses)
    senses = {
        f"{s.source} ≈ {s.target}: {s.note}": credit_of(s.cited) for s in told.senses if s.cited
    }
    yield from _labelled(
        "Entry used", (styled(sense) + styled(f" ← {by}", "dim") for sense, by in senses.items())
    )
    if told.candidates:
        yield "Candidates", _candidates(told.candidates)
    changes = (
        styled(f"{edit.role}: ")
        + styled(edit.after, "bold")
        + styled(f" ({edit.note})" * bool(edit.note), "dim")
        for edit in told.edits
    )
    yield from _labelled("Changes", list(changes) or [styled("none after judging", "dim")])
    setbacks = dict.fromkeys(
        f"{s.role}: {s.reason}" + f" ({s.text})" * bool(s.text) for s in told.setbacks
    )
    yield from _labelled("Turned down", map(styled, list(setbacks)[:_MOST_SETBACKS]))
    if told.final is None:
        yield "Outcome", styled("no usable translation, so the source text stands", "red")
    models = " and ".join(dict.fromkeys([told.model, *(call.model for call in told.calls)]))
    yield "Made with", styled(f"{models}, {told.preset}, prompt version {told.prompt_version}")
    yield "Cost", styled(f"{told.usd:.4f} USD, its share of {count(len(told.calls), 'call')}")


def _candidates(candidates: list[Candidate]) -> Table:
    """Translators who wrote the same words share an entry."""
    table = grid("green", padding=1)
    for place, text in enumerate(dict.fromkeys(candidate.text for candidate in candidates)):
        same = [candidate for candidate in candidates if candidate.text == text]
        first = same[0]
        authors = ", ".join(c.translator + " (rescue)" * (c.attempt > 1) for c in same)
        score = "–" if first.score is None else f"{first.score:.1f}"
        remarks = [first.critique.rstrip("."), *(finding.detail for finding in first.findings)]
        verdict = ": ".join(filter(None, [authors, "; ".join(filter(None, remarks))]))
        table.add_row(f"{' ' if place else '✓'} {score}", styled(text))
        table.add_row("", styled(verdict, "dim"))
    return table


def _memory(told: SentenceExplanation) -> Iterator[Text]:
    memory = told.memory
    for term in memory.terms:
        yield styled(f"{term.source} → {term.target}") + _origin(term.evidence)
    for ban in memory.bans:
        yield styled(f"never {ban.target}") + _origin(ban.evidence)
    for fact in memory.facts:
        yield styled(f"{fact.subject}: {fact.text}") + _origin(fact.evidence)
    for idiom in memory.idioms:
        sense = f": {idiom.note} ← {credit_of(idiom.cited)}" if idiom.cited else ""
        yield styled(f"{idiom.source} ≈ {idiom.target}{sense}") + _origin(idiom.evidence)
    if memory.instructions:
        yield styled(f"your instructions: {memory.instructions}")
    if memory.characters:
        yield styled(", ".join(f"{person.name} ({person.gender})" for person in memory.characters))
    if memory.addresses:
        yield styled(", ".join(f"{a.speaker} to {a.listener}: {a.form}" for a in memory.addresses))


def _origin(evidence: Evidence) -> Text:
    if evidence.is_users:
        return styled(" (your glossary)" if evidence.origin == GLOSSARY else " (your word)", "dim")
    return styled(f" (locked at {evidence.episode} cue {evidence.cue} by {evidence.origin})", "dim")


def _link(link: Link, episode: str, sentence: int) -> Text:
    sets_up = link.set_up.is_at(episode, sentence)
    other = link.pay_off if sets_up else link.set_up
    what = f"{'sets up' if sets_up else 'pays off'} {other.episode} cue {other.cue} ({link.kind})"
    return styled(f"{what}: {link.keep if sets_up else other.wording or other.source}")


def _labelled(label: str, texts: Iterable[Text]) -> Iterator[Row]:
    return ((label * (place == 0), text) for place, text in enumerate(texts))
