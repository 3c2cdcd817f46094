"""Works out what a run of `write` is to do, from what it is told and what the log holds."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from subtroupe.actors.gateway.connection import Connection
from subtroupe.actors.guards.junk import visible
from subtroupe.errors import BadInput
from subtroupe.events.room import WritingStarted
from subtroupe.events.story import Craft, Outline
from subtroupe.projections.room.book import Book
from subtroupe.runners.outputs import holds
from subtroupe.runners.room.folder import place_name
from subtroupe.runners.room.outline_file import OUTLINE_FILE, as_markdown, read_outline
from subtroupe.runners.room.sitting import opening
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import Store
from subtroupe.subtitles.detection import best_rival, detect_language
from subtroupe.subtitles.languages import language_tag
from subtroupe.subtitles.reading import read_plain

MOST_EPISODES = 100
MOST_PREMISE_CHARS, MOST_NOTE_CHARS = 20_000, 2000


@dataclass(frozen=True)
class Wishes:
    premise: Path
    out: Path
    episodes: int | None
    language: str | None
    until: int | None
    rewrite: int | None
    note: str
    redo: bool


def start_of(
    wishes: Wishes, series: str, book: Book, connection: Connection, settings: Settings
) -> WritingStarted:
    last, premise = book.started, _premise_in(wishes.premise)
    episodes = wishes.episodes if wishes.episodes is not None else last and last.episodes
    if not episodes or not 1 <= episodes <= MOST_EPISODES:
        raise BadInput(f"give --episodes, from 1 to {MOST_EPISODES}")
    remembered = last and last.norms.language
    language = (
        language_tag(wishes.language) if wishes.language else remembered or _language_of(premise)
    )
    # A story keeps its parameters, but for those that are stated.
    stated = settings.writing.model_dump(exclude_unset=bool(last))
    craft = msgspec.convert((msgspec.structs.asdict(last.craft) if last else {}) | stated, Craft)
    outline = _authors_outline(wishes.out / OUTLINE_FILE, book, Store(settings.store))
    differences = {
        "the premise": last and last.premise != premise and not outline,
        "the number of episodes": last and last.episodes != episodes,
        "the language": last and last.norms.language != language,
        "the settings for writing": last and last.craft != craft,
        OUTLINE_FILE: outline and not (book.story and _reads_as(outline, book.story.outline)),
    }
    changed = [name for name, differs in differences.items() if differs]
    if changed and book.story and book.story.episodes and not wishes.redo:
        raise BadInput(
            f"{changed[0]} changed since episodes were written: change it back, "
            "choose another --out, or start anew with --redo"
        )
    # A redo that was stopped goes on where it was.
    is_anew = bool(changed or not last or (wishes.redo and (book.is_at_rest or not last.redo)))
    until = episodes if wishes.until is None else min(wishes.until, episodes)
    notes = _notes(wishes, book, is_anew)
    if wishes.rewrite and wishes.until is None and book.story:
        until = len(book.story.episodes)
    return WritingStarted(
        **opening(series, language, connection, settings),
        number=last.number + 1 if last else 1,
        edition=(last.edition if last else 0) + is_anew,
        attempt=1 if is_anew or not last else last.attempt + bool(book.ended and book.ended.stuck),
        folder=place_name(wishes.out),
        premise=premise,
        episodes=episodes,
        craft=craft,
        until=until,
        outline=outline if is_anew else None,
        redo=wishes.redo,
        notes=notes,
    )


def _premise_in(path: Path) -> str:
    premise = "\n".join(map(visible, read_plain(path).splitlines())).strip()
    if not 0 < len(premise) <= MOST_PREMISE_CHARS:
        raise BadInput(f"{path}: a premise is a text of 1 to {MOST_PREMISE_CHARS:,} characters")
    if premise.startswith("{\\rtf"):
        raise BadInput(f"{path}: this is rich text; save it as plain text")
    return premise


def _language_of(premise: str) -> str:
    language = detect_language(premise) or ("en" if best_rival(premise, "en").lead <= 0 else None)
    if not language:
        raise BadInput("the premise is too short to tell its language; name it with --lang")
    return language


def _authors_outline(path: Path, book: Book, store: Store) -> Outline | None:
    """None if the file is just as this story left it."""
    if not path.is_file():
        return None
    is_current = not book.story or holds(path, as_markdown(book.story.outline))
    if book.started and is_current and store.script_origin(path, unedited=True):
        return None
    text = read_plain(path)
    try:
        return read_outline(text)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def _reads_as(outline: Outline, other: Outline) -> bool:
    """A model's name with a colon in it, for one, does not come back from the file as it was."""
    with suppress(BadInput):
        return outline == other or outline == read_outline(as_markdown(other))
    return False


def _notes(wishes: Wishes, book: Book, is_anew: bool) -> dict[int, str]:
    note, number = visible(wishes.note), wishes.rewrite
    if number is None and not note:
        return {}
    if number is None or not 0 < len(note) <= MOST_NOTE_CHARS:
        raise BadInput(
            f"--rewrite and --note go together; a note has up to {MOST_NOTE_CHARS:,} characters"
        )
    if wishes.until is not None and wishes.until < number:
        raise BadInput(f"--until would stop before episode {number} is rewritten")
    episodes = book.story.episodes if book.story and not is_anew else {}
    if number not in episodes:
        raise BadInput(f"there is no episode {number} to rewrite: {len(episodes)} are written")
    # The same command resumes, and does not rewrite again.
    return {} if episodes[number].note == note else {number: note}
