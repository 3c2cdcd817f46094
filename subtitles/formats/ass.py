"""Advanced SubStation Alpha, and the SubStation Alpha before it. Only Dialogue lines are cues."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from subtroupe.errors import BadInput
from subtroupe.subtitles.document import Cue, Document, line_at
from subtroupe.subtitles.formats.ass_overrides import read_overrides
from subtroupe.subtitles.formats.times import TIME, time_ms
from subtroupe.subtitles.styled import Kind, Mark, Styled

_ENTRY = re.compile(r"(?<![^\r\n\ufeff])[ \t]*(Format|Style|Dialogue):[ \t]*([^\r\n]*)", re.I)
_TIME = re.compile(rf"\s*{TIME}\s*")
_EVENT_FORMAT = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
_STYLE_FORMAT = (
    "Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, Bold, "
    "Italic, Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, Shadow, "
    "Alignment, MarginL, MarginR, MarginV, Encoding"
)
_HEADER = f"""[Script Info]
ScriptType: v4.00+
PlayResX: 1920
PlayResY: 1080
WrapStyle: 0
ScaledBorderAndShadow: yes

[V4+ Styles]
Format: {_STYLE_FORMAT}
Style: Default,Arial,60,&H00FFFFFF,&H000000FF,&H00000000,&H80000000,0,0,0,0,100,100,0,0,1,3,1,2,\
60,60,50,1

[Events]
Format: {_EVENT_FORMAT}
"""
_KARAOKE = re.compile(r"\{[^{}]*\\[kK][fot]?\d")
_EFFECT_LAYER = re.compile(r"\s*(?:fx|karaoke|template|code)\b", re.IGNORECASE)
_PLACED = re.compile(r"\\(?:pos|move)\(")
_ALIGNED = re.compile(r"\{[^{}]*\\an(\d)")
# Not every player knows an escape, so syntax is swapped for a look-alike.
_SYNTAX = re.compile(r"[{}\n\u00a0]|\\(?=[Nnh\n\u00a0]|$)")
_SPELLINGS = {"{": "(", "}": ")", "\n": "\\N", "\u00a0": "\\h", "\\": "⧵"}


class _Look(NamedTuple):
    italic: bool = False
    top: bool = False


def parse(text: str) -> Document:
    event_fields, style_fields = _fields(_EVENT_FORMAT), _fields(_STYLE_FORMAT)
    looks: dict[str, _Look] = {}
    cues: list[Cue] = []
    for entry in _ENTRY.finditer(text):
        kind = entry[1].lower()
        if kind == "dialogue":
            try:
                cues.append(_cue(len(cues) + 1, entry, event_fields, looks))
            except BadInput as error:
                raise BadInput(f"line {line_at(text, entry.start())}: {error}") from None
        elif kind == "style":
            style = dict(zip(style_fields, map(str.strip, entry[2].split(",")), strict=False))
            # The older format, which has TertiaryColour, numbers its alignments otherwise.
            tops = ("5", "6", "7") if "tertiarycolour" in style else ("7", "8", "9")
            looks[style.get("name", "")] = _Look(
                style.get("italic", "0") != "0", style.get("alignment") in tops
            )
        elif {"start", "end"} <= set(fields := _fields(entry[2])) and fields[-1] == "text":
            event_fields = fields
        else:
            style_fields = fields
    return Document("ass", text, tuple(cues), _spell, _spell_time)


def compose(cues: Sequence[Cue], language: str) -> str:
    lines = []
    for cue in cues:
        times = f"{_spell_time(cue.start_ms)},{_spell_time(cue.end_ms)}"
        name, text = cue.speaker.replace(",", ";"), "{\\an8}" * cue.top + _spell(cue.content)
        lines.append(f"Dialogue: 0,{times},Default,{name},0,0,0,,{text}\n")
    return _HEADER + "".join(lines)


def emphasis(kind: Kind) -> Mark:
    return Mark(f"{{\\{kind}1}}", f"{{\\{kind}0}}", kind)


def from_packets(header: str, packets: Sequence[tuple[int, int, str]]) -> str:
    """A video keeps an event's times apart from it, and its place in the file before its layer."""
    ordered = []
    for start_ms, end_ms, packet in packets:
        place, layer, rest = [*packet.split(",", 2), "", ""][:3]
        line = f"Dialogue: {layer or 0},{_spell_time(start_ms)},{_spell_time(end_ms)},{rest}\n"
        ordered.append((int(place) if place.isdecimal() else 0, line))
    before, _, events = (header.strip("\0") or _HEADER).replace("\r\n", "\n").partition("[Events]")
    after = re.sub(r"\A\s*Format:.*\n?", "", events)
    lines = "".join(line for _, line in sorted(ordered, key=lambda event: event[0]))
    return f"{before.rstrip()}\n\n[Events]\nFormat: {_EVENT_FORMAT}\n{lines}{after}"


def _cue(number: int, entry: re.Match[str], fields: list[str], looks: dict[str, _Look]) -> Cue:
    values = entry[2].split(",", len(fields) - 1)
    if len(values) < len(fields):
        raise BadInput(f"a Dialogue line needs {len(fields)} fields, and this has {len(values)}")
    event = dict(zip(fields, values, strict=True))
    start, end = _TIME.fullmatch(event["start"]), _TIME.fullmatch(event["end"])
    if not start or not end:
        raise BadInput(f"cannot read the times in {entry[2][:60]!r}")
    raw, style = event["text"], event.get("style", "").strip(" *")
    content, length = read_overrides(raw)
    text_at, look = entry.end() - len(raw), looks.get(style, _Look())
    end_at = entry.start(2) + sum(len(value) + 1 for value in values[: fields.index("end")])
    aligned = _ALIGNED.search(raw)
    is_sign = bool(_PLACED.search(raw))
    # A sign that is set letter by letter has no word in any one event.
    is_layer = _EFFECT_LAYER.match(event.get("effect", "")) or (
        is_sign and len(content.text) == 1 and content.text.isascii()
    )
    return Cue(
        number,
        time_ms(*start.groups("0")),
        time_ms(*end.groups("0")),
        content,
        (text_at, text_at + length),
        (end_at, end_at + len(event["end"])),
        speaker=(event.get("name") or event.get("actor", "")).strip(),
        style=style,
        italic=look.italic,
        top=aligned[1] in "789" if aligned else look.top,
        is_sign=is_sign,
        copied_as="an effect layer" if is_layer else "karaoke" if _KARAOKE.search(raw) else "",
    )


def _fields(format_line: str) -> list[str]:
    return [name.strip().lower() for name in format_line.split(",")]


def _spell(content: Styled) -> str:
    return content.render(lambda text: _SYNTAX.sub(lambda found: _SPELLINGS[found[0]], text))


def _spell_time(ms: int, like: str = "") -> str:
    return f"{ms // 3_600_000}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}.{ms % 1000 // 10:02}"
