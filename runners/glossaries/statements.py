"""What the user says about a series' memory, as events."""

import re
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from subtroupe.actors.guards.junk import visible
from subtroupe.errors import BadInput
from subtroupe.events.entries import Memory
from subtroupe.events.stored import MemoryEdited
from subtroupe.projections.series import Series
from subtroupe.projections.users_word import INSTRUCTIONS
from subtroupe.runners.glossaries.files import GlossaryFile
from subtroupe.runners.glossaries.rows import MOST_NOTE_CHARS

_EPISODE = re.compile(r"S\d+E\d+.*|\d{4}-\d\d-\d\d.*|")


def statement(
    state: Series, language: str, stated: Memory, removed: Sequence[str] = ()
) -> MemoryEdited:
    """The event, already applied to the state."""
    for entry in stated.entries:
        require_episode(state, entry.evidence.episode)
    stated = _by_main_names(stated, state, language)
    _require_no_clash(stated, state.users.memory(language))
    stated = replace(stated, instructions=checked_instructions(stated.instructions) or "")
    event = MemoryEdited(state.users.count, language, stated, tuple(removed))
    state.apply("", event)
    return event


def news_for(
    state: Series,
    languages: Sequence[str],
    glossary: GlossaryFile | None,
    instructions: str | None,
    source_language: Callable[[], str],
) -> Iterator[MemoryEdited]:
    """What a run's options say that the series has not been told yet."""
    for language in languages:
        news = Memory()
        if glossary:
            scope, is_only = state.identity + language, len(languages) == 1
            stated = glossary.memory(language, source_language, scope, is_only=is_only)
            news = state.users.news_in(_by_main_names(stated, state, language), language)
        wanted = news.instructions or None if instructions is None else instructions
        is_new = wanted not in (None, state.users.memory(language).instructions)
        if news.entries or is_new:
            news = replace(news, instructions=wanted or "" if is_new else "")
            yield statement(state, language, news, [INSTRUCTIONS] * is_new)


def checked_instructions(text: str | None) -> str | None:
    if text and len(text) > MOST_NOTE_CHARS:
        raise BadInput(
            f"instructions may have {MOST_NOTE_CHARS:,} characters: they go into every request"
        )
    return text and visible(text)


def require_episode(state: Series, episode: str) -> None:
    known = {theirs for _, theirs in (*state.takes, *state.imports)}
    if episode not in known and not _EPISODE.fullmatch(episode):
        raise BadInput(f"{episode!r} is no episode: write it as S01E03, or S01E03:32 for a cue")


def _by_main_names(stated: Memory, state: Series, language: str) -> Memory:
    """So that what is said of the Captain holds for Marlow."""
    if not (stated.characters or stated.addresses):
        return stated
    known = state.memory_for(language).characters
    names = {alias: c.name for c in known for alias in c.aliases} | {c.name: c.name for c in known}
    return replace(
        stated,
        characters=tuple(replace(c, name=names.get(c.name, c.name)) for c in stated.characters),
        addresses=tuple(
            replace(
                a,
                speaker=names.get(a.speaker, a.speaker),
                listener=names.get(a.listener, a.listener),
            )
            for a in stated.addresses
        ),
    )


def _require_no_clash(stated: Memory, before: Memory) -> None:
    bans = {(ban.source, ban.target.casefold()) for ban in (*before.bans, *stated.bans)}
    for source, target in {t.source: t.target for t in (*before.terms, *stated.terms)}.items():
        if not bans.isdisjoint([(source, target.casefold()), ("", target.casefold())]):
            raise BadInput(f"{target!r} would be both forbidden and the term for {source!r}")
