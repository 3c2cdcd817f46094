"""`why` on a line of a screenplay, or on a cue of its draft subtitles."""

import re
from pathlib import Path

import msgspec

from subtroupe.errors import BadInput
from subtroupe.events.story import Branch, Chain, Duty, Episode, Goal, Memo, Retrieved, State
from subtroupe.projections.room.goals import tree_of
from subtroupe.projections.room.pacing import Step, dealt, steps_of
from subtroupe.projections.room.story import Story
from subtroupe.runners.room.folder import FOUNTAIN, load_book, recorded_file
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import store_of
from subtroupe.runners.why import find_cue, original_of
from subtroupe.subtitles.edits import Edits
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.reading import parse, read_text
from subtroupe.subtitles.screenplay import Line, lines_of, rows_of
from subtroupe.subtitles.spotting import spotted


class Choice(msgspec.Struct):
    """An event of the episode, and those that it was chosen over."""

    event: str
    won: Branch | None  # None for an anchor.
    lost: list[Branch]
    chain: Chain | None
    rival_chains: list[Chain]


class ScriptExplanation(msgspec.Struct):
    series: str
    episode: int
    title: str
    scene: str
    line: Line
    goals: dict[str, Goal]  # The one that it serves, and on up to the ending.
    duty: Duty | None
    memories: tuple[Retrieved, ...]
    world: tuple[State, ...]
    establishes: list[Memo]
    pays_off: list[Memo]
    choices: list[Choice]
    note: str
    cause: str


def why_script(
    file: str | Path, line: int | str, *, settings: Settings | None = None
) -> ScriptExplanation:
    """`line` is a line's number in a screenplay, or a cue's number or time in its subtitles."""
    path = Path(file)
    if not (origin := store_of(settings).script_origin(path)):
        raise BadInput(f"{path} was not written by subtroupe, as far as the store knows")
    book = load_book(origin.folder, origin.take)
    name, recorded = recorded_file(path, book)
    if not (book.story and book.started and (found := re.search(r"\.S01E(\d+)\.[^/]+$", name))):
        raise BadInput("name an episode's screenplay or subtitles")
    episode = book.story.episodes[int(found[1])]
    text = read_text(path) if path.is_file() else recorded
    if name.endswith(FOUNTAIN):
        number = _line_at(text, str(line), book.story, episode)
    else:
        number = _line_of_cue(text, line, episode, book.started.norms)
    return _explained(book.started.title, book.story, episode, number)


def _line_at(text: str, wanted: str, story: Story, episode: Episode) -> int:
    rows = text.splitlines()
    if not re.fullmatch(r"[0-9]{1,9}", wanted.strip()) or not 1 <= int(wanted) <= len(rows):
        raise BadInput(f"give a line's number, from 1 to {len(rows)}")
    recorded = rows_of(story.outline.title, episode.commission.heading, episode.scenes)
    numbered = [(place, row, n) for place, (row, n) in enumerate(recorded, 1) if n is not None]
    # A blank line or the title page stands for what comes next.
    ours = {row for _, row, _ in numbered}
    places = range(
        max(int(wanted), numbered[0][0] if rows[0].lstrip("\ufeff").startswith("Title:") else 1),
        len(rows) + 1,
    )
    at = next((place for place in places if rows[place - 1].strip()), 0)
    if not at or rows[at - 1].strip() not in ours:
        raise BadInput(f"line {wanted} was changed in an editor, so the room cannot explain it")
    return min((abs(place - at), n) for place, row, n in numbered if row == rows[at - 1].strip())[1]


def _line_of_cue(text: str, cue: int | str, episode: Episode, norms: Norms) -> int:
    edits = Edits(parse(episode.srt), parse(text))
    original = original_of(edits, find_cue(edits.theirs, cue).number)
    return [line for line, _ in spotted(episode.scenes, norms)][original.number - 1]


def _explained(series: str, story: Story, episode: Episode, number: int) -> ScriptExplanation:
    commission, record = episode.commission, episode.record
    scene = [scene for scene in episode.scenes for _ in scene.lines][number]
    met = [label for label, quote in record.goals_met.items() if quote.line == number]
    establishes = [memo for memo in record.memos if memo.quote.line == number]
    paid = {label for label, quote in record.pay_offs.items() if quote.line == number}
    # What the archivist found in this very line is more exact than its scene's goal.
    served = [*met, *(goal for memo in establishes for goal in memo.goals), scene.goal][0]
    labels = [served, *tree_of(story.goals).above(served)] if served in story.goals else []
    steps = dealt(steps_of(story.outline, story.legs), len(story.plans))[commission.episode]
    return ScriptExplanation(
        series=series,
        episode=commission.episode,
        title=commission.plan.title,
        scene=scene.heading,
        line=lines_of(episode.scenes)[number],
        goals={label: story.goals[label] for label in labels},
        duty=commission.duties.get(served),
        memories=commission.memories,
        world=commission.world,
        establishes=establishes,
        pays_off=[memo for memo, _ in story.set_ups(commission.episode) if memo.label in paid],
        choices=[_choice(step, story) for step in steps],
        note=episode.note,
        cause=episode.cause,
    )


def _choice(step: Step, story: Story) -> Choice:
    if not (won := step.branch):
        return Choice(step.event, None, [], None, [])
    leg = story.legs[step.anchor]
    lost = [b for b in leg.branches if b.path[:-1] == won.path[:-1] and b != won]
    # The best chain through each that was kept tells why it lost all the same.
    rivals = [next((c for c in leg.chains if c.path[: len(b.path)] == b.path), None) for b in lost]
    lost.sort(key=lambda branch: -branch.score)
    return Choice(step.event, won, lost, leg.chains[0], [chain for chain in rivals if chain])
