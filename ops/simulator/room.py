"""What the simulated model says in the writers' room: nonsense, of the sizes that are asked for."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, get_args

from msgspec.structs import fields

from ops.simulator.pseudo import chance, filler, translate
from subtroupe.events.story import STAGES, Trope

DEPARTURE_SHARE = 0.1
_CAST = {"Mara": "female", "Jonas": "male", "Ilse": "female", "Tobin": "male", "Wren": "other"}
_TERMS = "Halcyon", "Greywater", "Lantern Row"
_LINE_TOKENS = 11

Json = dict[str, Any]
T = TypeVar("T")


class Room:
    def __init__(self, asked: Json, language: str) -> None:
        self._asked, self._language, self._seed = asked, language, chance(repr(asked))

    def answer(self) -> Json:
        task: Callable[[], Json] = getattr(self, f"_{self._asked['task']}")
        return task()

    def _outline(self) -> Json:
        count = self._asked["anchors"]
        stages = [STAGES[0], *[STAGES[1]] * (count - 3), *STAGES[2:]]
        return {
            "title": self._words(4).rstrip(".。"),
            "story": self._words(90),
            "characters": [
                {"name": name, "gender": gender, "description": self._words(30, name)}
                for name, gender in _CAST.items()
            ],
            "terms": [{"term": term, "meaning": self._words(15, term)} for term in _TERMS],
            "anchors": [
                {"stage": stage, "event": self._told(35, n), "hook": self._words(15, n, "hook")}
                for n, stage in enumerate(stages)
            ],
        }

    def _events(self) -> Json:
        return {"events": [self._told(45, n) for n in range(self._asked["count"])]}

    def _marks(self) -> Json:
        marks = (
            {"id": c["id"], "trope": _trope(c["event"])} | _marked(c, "logic", "drive", "appeal")
            for c in self._asked["candidates"]
        )
        return {"marks": list(marks)}

    def _chains(self) -> Json:
        chains = self._asked["chains"]
        return {
            "marks": [
                {"id": c["id"]} | _marked((self._seed, c), "coherence", "feasibility")
                for c in chains
            ]
        }

    def _episodes(self) -> Json:
        return {"episodes": [self._plan(each["episode"]) for each in self._asked["episodes"]]}

    def _goals(self) -> Json:
        def goal(n: int) -> Json:
            end = self._pick(range(due // 2 + 1, due + 1), n)
            start, between = sorted(self._pick(range(end), n, which) for which in "ab")
            return {
                "text": self._told(20, n),
                "set_up_in": start,
                "advanced_in": [between],
                "completed_in": end,
            }

        due = self._asked["goal"]["completed_in"]
        return {"prerequisites": list(map(goal, range(3)))}

    def _scenes(self) -> Json:
        scenes = range(max(self._asked["seconds"] // 40, 1))
        return {"scenes": [self._scene(n) | {"beats": self._told(55, n)} for n in scenes]}

    def _script(self) -> Json:
        """A rewrite changes the first speech, and keeps the rest."""
        if earlier := self._asked.get("earlier_script"):
            earlier[0]["lines"][1]["text"] = self._words(_LINE_TOKENS)
            return {"scenes": earlier}
        count = len(self._asked.get("scenes", "abc"))
        speeches = max(self._asked["speeches"] // count, 2)
        return {
            "scenes": [self._scene(n) | {"lines": self._lines(n, speeches)} for n in range(count)]
        }

    def _archive(self) -> Json:
        asked = self._asked
        said = [line.rpartition(": ")[2] for scene in asked["script"] for line in scene["lines"]]
        goals = [goal["goal"] for goal in asked.get("goals", ())]
        due = [goal["goal"] for goal in asked.get("goals", ()) if goal["due"] == asked["episode"]]
        # It goes by the words alone, so that what a rewrite leaves is recorded as before.
        telling = sorted(said[2:], key=chance)[:3]
        memories = [
            {
                "kind": kind,
                "text": _words(22, self._language, quote),
                "quote": quote,
                "importance": 1 + int(5 * chance(quote, "importance")),
                "goals": [min(goals, key=lambda goal: chance(goal, quote))] if goals else [],
                "same_as": "",
            }
            for kind, quote in zip(("event", "clue", "event"), telling, strict=False)
        ]
        paid = [each["label"] for each in asked.get("set_ups", ()) if chance(each, said[-1]) < 0.15]
        world = [
            {
                "kind": "character",
                "subject": name,
                "aspect": aspect,
                "value": _words(10, self._language, quote, name),
                "quote": quote,
            }
            for quote in telling[:2]
            for name, aspect in [
                (
                    min(_CAST, key=lambda n: chance(n, quote)),
                    min(("place", "aim", "health"), key=lambda a: chance(a, quote)),
                )
            ]
        ]
        departs = (
            chance(said[-1], "departure") < DEPARTURE_SHARE and "earlier_memories" not in asked
        )
        return {
            "summary": _words(40, self._language, said[-1]),
            "memories": memories,
            "pay_offs": [{"label": label, "quote": said[-1]} for label in paid],
            "goals_met": [{"label": label, "quote": said[-1]} for label in due],
            "world": world,
            "new_characters": [],
            "new_terms": [],
            "departures": [{"text": self._words(20), "quote": said[-1]}] * departs,
        }

    def _repair(self) -> Json:
        return {"changes": [], "episodes": [self._plan(self._asked["episode"] + 1)]}

    def _continuity(self) -> Json:
        return {"conflicts": []}

    def _patterns(self) -> Json:
        quotes = self._quotes(self._asked["scripts"][0], 2)
        return {
            "summary": self._words(40),
            "patterns": [{"quote": q, "trope": _trope(q)} for q in quotes],
        }

    def _ledger(self) -> Json:
        entries = [
            {
                "kind": self._pick(("fault", "merit"), n),
                "aspect": self._pick(("logic", "quality"), n, "aspect"),
                "episode": script["episode"],
                "quote": self._quotes(script, 1)[0],
                "text": filler(25, self._seed, n),
                "grade": self._pick("SABB", n, "grade"),
            }
            for n in range(4)
            for script in [self._pick(self._asked["scripts"], n)]
        ]
        return {"entries": entries}

    def _rating(self) -> Json:
        return {"reasons": filler(40, self._seed)} | {
            n: self._pick(range(60, 90), n) for n in ("logic", "quality")
        }

    def _audit(self) -> Json:
        return {"merged": [{"ids": [e["id"]]} | self._graded(e) for e in self._asked["ledger"]]}

    def _arbitration(self) -> Json:
        return {"rulings": [{"id": e["id"]} | self._graded(e) for e in self._asked["ledger"]]}

    def _graded(self, entry: Json) -> Json:
        return {"reason": filler(10, entry), "grade": self._pick(("A", "B", "dismissed"), entry)}

    def _quotes(self, script: Json, count: int) -> list[str]:
        return sorted(script["text"].splitlines(), key=lambda row: -len(row))[:count]

    def _plan(self, number: int) -> Json:
        texts = {"title": self._words(4, number).rstrip(".。"), "synopsis": self._told(75, number)}
        return {"episode": number, "hook": self._words(20, number, "hook")} | texts

    def _scene(self, number: int) -> Json:
        goal = self._pick(self._asked.get("goals", [{"goal": ""}]), number)["goal"]
        return {"heading": f"INT. {_TERMS[number % len(_TERMS)].upper()} - NIGHT", "goal": goal}

    def _lines(self, scene: int, speeches: int) -> list[Json]:
        speakers = [self._pick(list(_CAST), scene, side) for side in "ab"]
        texts = [self._words(_LINE_TOKENS, scene, n) for n in range(speeches)]
        texts[-1] = f"{self._pick([*_CAST, *_TERMS], scene)}? {texts[-1]}"
        spoken = (
            {"speaker": speakers[n % 2], "manner": "", "text": t} for n, t in enumerate(texts)
        )
        return [{"speaker": "", "manner": "", "text": self._words(20, scene)}, *spoken]

    def _told(self, tokens: int, *seed: object) -> str:
        return f"{self._pick(list(_CAST), seed)}, {self._words(tokens, 'told', seed)}"

    def _words(self, tokens: int, *seed: object) -> str:
        return _words(tokens, self._language, self._seed, seed)

    def _pick(self, among: Sequence[T], *seed: object) -> T:
        return among[int(chance(self._seed, seed) * len(among))]


def _words(tokens: int, language: str, *seed: object) -> str:
    english = filler(tokens + 1, chance(seed)).rpartition(" ")[0].capitalize() + "."
    return english if language == "en" else translate(english, language, english, {})


def _trope(event: str) -> Json:
    return {
        part.name: min(get_args(part.type), key=lambda v: chance(event, v))
        for part in fields(Trope)
    }


def _marked(seed: object, *names: str) -> Json:
    return {name: 5 + int(5 * chance(seed, name)) for name in names}
