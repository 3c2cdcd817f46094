"""The scriptwriter: writes an episode's action and dialogue."""

from collections.abc import Mapping

from msgspec import Struct

from subtroupe.actors.guards.junk import tidy, wrong_language
from subtroupe.actors.keeping.limits import is_term
from subtroupe.actors.room.commissions import commission_fields
from subtroupe.actors.room.consulting import Member, Unusable, clean
from subtroupe.events.room import Scripted
from subtroupe.events.room_orders import WriteScript
from subtroupe.events.stored import Decision
from subtroupe.subtitles.screenplay import Line, Scene, lines_of
from subtroupe.subtitles.spotting import spotted
from subtroupe.subtitles.writing_systems import own_share

SCRIPTWRITER = "scriptwriter"
_MOST_LINE_CHARS = 800
_SECONDS_A_SPEECH = 4
_LEEWAY = 1.6
_LEAST_SPOKEN_LINES = 2


class Script(Struct):
    scenes: tuple[Scene, ...]


class Scriptwriter(Member):
    async def handle(self, order: WriteScript) -> Decision:
        def mistiming(script: Scripted) -> str:
            *_, (_, last) = spotted(script.scenes, order.job.norms)
            seconds = last.end_ms // 1000
            is_near = order.earlier or 1 / _LEEWAY < seconds / order.seconds < _LEEWAY
            return "" if is_near else f"it runs {seconds} seconds, and should run {order.seconds}"

        more = {"scenes": order.scenes, "speeches": order.seconds // _SECONDS_A_SPEECH}
        fields, tokens = commission_fields(order) | more, 1500 + 35 * order.seconds
        return await self._consult(
            order, "script", fields, Script, lambda told: _scripted(told, order), tokens, mistiming
        )


def _scripted(told: Script, order: WriteScript) -> Scripted:
    duties, names = order.commission.duties, _names([p.name for p in order.commission.cast])
    scenes = [
        Scene(
            clean(scene.heading, 120),
            scene.goal.strip() if scene.goal.strip() in duties else next(iter(duties), ""),
            tuple(_line(line, names) for line in scene.lines if tidy(line.text)),
        )
        for scene in told.scenes
    ]
    spoken = [line.text for line in lines_of(scenes) if line.speaker]
    if len(spoken) < _LEAST_SPOKEN_LINES:
        raise Unusable("it has next to no dialogue")
    if len(set(spoken)) < len(spoken) / 2:
        raise Unusable("it repeats itself")
    if own_share(" ".join(spoken), order.job.norms.language) < 0.5:
        raise Unusable(wrong_language(order.job.norms.language))
    return Scripted(order.work, tuple(scene for scene in scenes if scene.lines))


def _names(cast: list[str]) -> dict[str, str]:
    """MARA is Mara Voss, unless there are two."""
    parts = [(part.casefold(), name) for name in cast for part in name.split()]
    own = {part: name for part, name in parts if sum(part == other for other, _ in parts) == 1}
    return own | {name.casefold(): name for name in cast}


def _line(told: Line, names: Mapping[str, str]) -> Line:
    speaker, text = clean(told.speaker), tidy(told.text)
    if len(text) > _MOST_LINE_CHARS:
        raise Unusable(f"a line has over {_MOST_LINE_CHARS} characters")
    if speaker and not is_term(speaker):
        raise Unusable("a speaker is not a name")
    return Line(
        names.get(speaker.casefold(), speaker), clean(told.manner, 80) * bool(speaker), text
    )
