"""What the simulated model says. A reply depends on its request alone."""

import itertools
import json
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ops.simulator.pseudo import chance, filler, names_in, translate, word_lists
from ops.simulator.request import Refused, Request
from ops.simulator.room import Room
from subtroupe.actors.assessing import MARKS
from subtroupe.actors.dictionary import tags
from subtroupe.actors.tools.kit import SEARCH_DICTIONARY
from subtroupe.subtitles.languages import find_language
from subtroupe.subtitles.scoring.submqm import JUDGED_TYPES

RESCUE_SHARE = 0.15
REFINE_SHARE = 0.35
REVISED_SHARE = 0.03
TOOL_SHARE = 0.10
CRITIQUE_TOKENS = 15
NAME_TOKENS = 25
_NOTE_TOKENS = 15
_BEATS = 5  # And as many links, in each part of an episode.

Json = dict[str, Any]


def tool_call(request: Request) -> tuple[str, str] | None:
    """A tool's name and arguments. A line's flag is always taken up."""
    if not (request.tools and request.may_call) or request.tool_results:
        return None
    offered = {tool["name"] for tool in request.tools}
    with suppress(ValueError, LookupError, TypeError):
        for line in json.loads(request.user)["dialogue"]:
            if "look_up" in line and SEARCH_DICTIONARY in offered:
                return SEARCH_DICTIONARY, json.dumps(
                    {"id": line["id"], "query": line["look_up"][0]}
                )
            for name in line.get("may_use", ()):
                return name, json.dumps({"id": line["id"]})
    if chance(request.system, request.user) >= TOOL_SHARE:
        return None
    tool = request.tools[int(chance(request.user, "tool") * len(request.tools))]
    return tool["name"], _arguments_for(tool, request)


def _arguments_for(tool: Json, request: Request) -> str:
    """About the request's first line, if it has lines."""
    arguments = example_of(tool["schema"])
    with suppress(ValueError, LookupError, TypeError, StopIteration):
        line = next(line for line in json.loads(request.user)["dialogue"] if "id" in line)
        word = max(re.findall(r"\w+", line["text"]), key=len)
        known = line | {"query": word, "source": word, "target": word}
        arguments = {name: known[name] for name in tool["schema"]["properties"]}
    return json.dumps(arguments)


def answer(request: Request) -> str:
    if "Original>" in request.user and not request.schema:
        return _answer_peer(request)
    if request.system == tags.INSTRUCTION:
        return _answer_in_tags(request)
    try:
        asked = json.loads(request.user)
        if "task" in asked:
            room = Room(asked, _language_in(asked["language"]))
            return json.dumps(room.answer(), ensure_ascii=False, separators=(",", ":"))
        if "standings" in asked:
            return json.dumps(_propose(asked), ensure_ascii=False)
        lines = [line for line in asked["dialogue"] if "id" in line]
    except (ValueError, KeyError, TypeError):
        return (
            json.dumps(example_of(request.schema)) if request.schema else filler(20, request.user)
        )
    reply = _answerer(request, lines)(_Asked(request, asked), lines)
    return json.dumps(reply, ensure_ascii=False, separators=(",", ":"))


def example_of(schema: Json) -> object:
    if "enum" in schema:
        return schema["enum"][0]
    if schema.get("type") == "object":
        return {name: example_of(part) for name, part in schema.get("properties", {}).items()}
    return {"array": [], "string": "word", "boolean": False}.get(schema.get("type", ""), 1)


class _Asked:
    def __init__(self, request: Request, fields: Json) -> None:
        self.fields = fields
        self.role, self.results = request.system, request.tool_results
        self.language = _language_in(fields.get("into", "en"))
        self.glossary = {term[0]: term[1] for term in fields.get("terms", [])}

    def translate(self, line: Json) -> str:
        given = (line.get(name) for name in ("best", "translation", "turned_down"))
        voice = str(chance(self.role, *given))
        return translate(line["text"], self.language, voice, self.glossary)


def _answerer(request: Request, lines: list[Json]) -> Callable[[_Asked, list[Json]], Json]:
    """Told by the reply's form, which a server without schemas reads from the prompt."""
    form = json.dumps(request.schema) if request.schema else request.system
    answerers = {
        "spans": _exemplify,
        "severity": _assess,
        "pointers": _brief,
        "marks": _judge,
        "changes": _revise,
        "links": _link,
        "importance": _read,
    }
    for key, answerer in answerers.items():
        if f'"{key}"' in form or f"`{key}`" in form:
            return answerer
    if any("new_words" in line for line in lines):
        return _weigh
    return _searched if "senses" in form else _draft if "new_terms" in form else _refine


def _brief(asked: _Asked, lines: list[Json]) -> Json:
    text = " ".join(line["text"] for line in lines)
    mentions = Counter(re.findall(r"\w+", text))
    names = [
        n for n in dict.fromkeys(names_in(text)) if mentions[n] > 1 and n not in asked.glossary
    ]
    terms = []
    for name in names:
        term = {"source": name, "target": name, "note": ""}
        terms.append(term | {"note": filler(NAME_TOKENS - len(json.dumps(term)) // 4, name)})
    entries = asked.fields["dialogue"]
    after_pause = {
        now["id"] for was, now in itertools.pairwise(entries) if "pause" in was and "id" in now
    }
    return {
        "profile": "" if "profile" in asked.fields else filler(_NOTE_TOKENS, "profile"),
        "summary": filler(2 * _NOTE_TOKENS, text),
        "characters": [],
        "speakers": [
            {"name": name, "lines": [line["id"] for line in lines[place::2]]}
            for place, name in enumerate(("Speaker", "Listener"))
        ],
        "terms": terms,
        "facts": [],
        "idioms": [],
        "addresses": [],
        "scenes": [
            {"first": first, "tone": "neutral", "note": filler(_NOTE_TOKENS, first)}
            for first in sorted(after_pause | {lines[0]["id"]})
        ],
        "pointers": [],
    }


def _read(asked: _Asked, lines: list[Json]) -> Json:
    telling = sorted(lines, key=lambda line: chance(line["text"], "beat"))[:_BEATS]
    return {
        "beats": [
            {"id": line["id"], "summary": filler(_NOTE_TOKENS, line["text"]), "importance": 3}
            for line in telling
        ]
    }


def _link(asked: _Asked, lines: list[Json]) -> Json:
    beats = sorted(asked.fields["beats"], key=lambda beat: chance(beat["text"], lines[0]["text"]))
    return {
        "links": [
            {
                "id": min(lines, key=lambda line: chance(line["text"], beat["text"]))["id"],
                "beat": beat["beat"],
                "kind": "clue",
                "keep": filler(_NOTE_TOKENS, beat["text"]),
            }
            for beat in beats[:_BEATS]
        ]
    }


def _draft(asked: _Asked, lines: list[Json]) -> Json:
    drafted = [{"id": line["id"], "text": asked.translate(line)} for line in lines]
    return {"lines": drafted, "new_terms": []}


def _searched(asked: _Asked, lines: list[Json]) -> Json:
    """It relies on the first entry that it was shown for the first flagged word."""
    drafted, senses = _draft(asked, lines), []
    with suppress(StopIteration, LookupError, TypeError):
        place, line = next(pair for pair in enumerate(lines) if "look_up" in pair[1])
        entry, words = json.loads(asked.results[0])[0], drafted["lines"][place]["text"]
        meaning, target = entry["text"].split("\n")[-1], max(re.findall(r"\w+", words), key=len)
        sense = {"source": line["look_up"][0], "entry": entry["entry"]}
        senses.append(sense | {"meaning": meaning, "target": target})
    return drafted | {"senses": senses}


def _exemplify(asked: _Asked, lines: list[Json]) -> Json:
    drafted = _draft(asked, lines)["lines"]
    return {"lines": [line | {"spans": re.findall(r"\w+", line["text"])[-1:]} for line in drafted]}


def _weigh(asked: _Asked, lines: list[Json]) -> Json:
    scores = ((line["id"], round(100 * chance(line["translation"]))) for line in lines)
    return {"lines": [{"id": n, "why": filler(CRITIQUE_TOKENS, n), "score": s} for n, s in scores]}


def _answer_in_tags(request: Request) -> str:
    heading, _, text = request.user.partition(":\n")
    if not request.tool_results:
        return tags.turn_of(filler(5, text), tags.SEARCH, max(text.split(), key=len))
    language = _known(find_language(heading.partition(" into ")[2]) or "")
    return tags.turn_of(filler(5, text), tags.TRANSLATION, translate(text, language, "tags", {}))


def _refine(asked: _Asked, lines: list[Json]) -> Json:
    return {"lines": _draft(asked, lines)["lines"], "losses": []}


def _judge(asked: _Asked, lines: list[Json]) -> Json:
    judged = []
    for line in lines:
        luck = chance(line["text"], "score")
        best = 7.0 if luck < RESCUE_SHARE else 8.2 if luck < RESCUE_SHARE + REFINE_SHARE else 9.0
        ranked = sorted(line["options"].values(), key=chance)
        marks = [
            {
                "why": filler(CRITIQUE_TOKENS, text),
                "score": best - 0.5 * ranked.index(text),
            }
            for text in line["options"].values()
        ]
        judged.append({"id": line["id"], "marks": marks})
    return {"lines": judged}


def _revise(asked: _Asked, lines: list[Json]) -> Json:
    changed = [line for line in lines if chance(line["text"], "revise") < REVISED_SHARE]
    return {
        "changes": [
            {"id": line["id"], "text": asked.translate(line), "note": filler(10, line["text"])}
            for line in changed
        ]
    }


def _assess(asked: _Asked, lines: list[Json]) -> Json:
    errors = [
        {
            "id": line["id"],
            "quote": line["text"][:20],
            "note": filler(CRITIQUE_TOKENS, line["text"]),
            "type": JUDGED_TYPES[int(chance(line["translation"], "type") * len(JUDGED_TYPES))],
            "severity": "minor",
        }
        for line in lines
        if chance(line["translation"], "error") < RESCUE_SHARE
    ]
    return {"errors": errors} | dict.fromkeys(MARKS, max(95 - 5 * len(errors), 0))


def _propose(asked: Json) -> Json:
    """A rule for the weak translators, made of the critique that their worst cases repeat most."""
    critiques = Counter(
        d.get("critique") for case in asked.get("cases", []) for d in case["drafts"]
    )
    rejected = " ".join(asked.get("rejected", []))
    fresh = [text for text, _ in critiques.most_common() if text and text not in rejected]
    weak = [each["name"] for each in asked["translators"] if each.get("editable")]
    edits = [
        {"reason": filler(_NOTE_TOKENS, rule), "translators": weak, "rule": rule, "replaces": ""}
        for rule in fresh[:1]
    ]
    return {"rule_edits": edits, "route_edits": []}


def _answer_peer(request: Request) -> str:
    """PySubtrans sends numbered blocks, and expects them back filled in."""
    language = _known("de") if "German" in request.system + request.user else _known("en")
    blocks = re.findall(r"#(\d+)\nOriginal>\n(.*?)\nTranslation>", request.user, re.DOTALL)
    filled = [
        f"#{number}\nOriginal>\n{text}\nTranslation>\n{translate(text, language, 'peer', {})}"
        for number, text in blocks
    ]
    summary, scene = filler(2 * _NOTE_TOKENS, request.user), filler(_NOTE_TOKENS, request.user)
    return "\n\n".join([*filled, f"<summary>{summary}</summary>\n<scene>{scene}</scene>"])


def _language_in(name: str) -> str:
    return _known(name.rpartition("[")[2].rstrip("]").partition("-")[0])


def _known(language: str) -> str:
    if language not in word_lists():
        raise Refused(400, f"the simulator has no words of the language {language!r}")
    return language
