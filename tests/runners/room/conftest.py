import json

import pytest

import subtroupe

PREMISE = (
    "A ferry captain finds out that her dead sister is still buying tickets for the night boat."
)


class Room:
    """A story's folder in the studio."""

    def __init__(self, studio):
        self.studio, self.out = studio, studio.folder / "Ferry"
        self.premise = studio.save("premise.txt", PREMISE)

    def write(self, episodes=3, *, ray="none", writing=None, budget=None, **options):
        settings = subtroupe.load_settings(ray=ray, writing=writing, budget=budget)
        return subtroupe.write(self.premise, episodes, self.out, settings=settings, **options)

    def script(self, number):
        return self.out / f"Ferry.S01E{number:02}.fountain"

    def srt(self, number, language="en"):
        return self.out / f"Ferry.S01E{number:02}.{language}.srt"

    def files(self):
        return {path.name: path.read_bytes() for path in self.out.iterdir()}

    def on(self, task, change, episode=None):
        """Has `change(asked, answer)` edit the replies to this task."""

        def edit(request, answer):
            asked = json.loads(request.user)
            if asked.get("task") == task and episode in (None, asked.get("episode")):
                change(asked, answer)

        self.studio.rewrite("", edit)

    def asked(self, task):
        """Returns a list that fills with the requests for this task."""
        seen = []
        self.on(task, lambda asked, _: seen.append(asked))
        return seen

    def say(self, episode, text, speaker="Mara"):
        """Adds a line to the end of an episode's first scene, but for a rewrite."""

        def add(asked, answer):
            line = {"speaker": speaker, "manner": "", "text": text}
            answer["scenes"][0]["lines"] += [line] * ("earlier_script" not in asked)

        self.on("script", add, episode)

    def plant(self, episode, text, goal, kind="clue"):
        """The archivist records the line for as long as the script has it."""
        self.say(episode, text)

        def note(asked, answer):
            memory = {"kind": kind, "text": text, "quote": text, "importance": 1, "goals": [goal]}
            answer["memories"] += [memory] * (text in json.dumps(asked["script"]))

        self.on("archive", note, episode)

    def pay(self, episode, set_up, text):
        """No other episode pays it off."""
        self.say(episode, text)

        def note(asked, answer):
            labels = [s["label"] for s in asked.get("set_ups", ()) if s["text"] == set_up]
            answer["pay_offs"] = [p for p in answer["pay_offs"] if p["label"] not in labels]
            if asked["episode"] == episode:
                answer["pay_offs"] += [{"label": label, "quote": text} for label in labels]

        self.on("archive", note)

    def goal(self, text, due):
        """Becomes G1."""

        def add(asked, answer):
            goal = {"text": text, "set_up_in": 0, "advanced_in": [], "completed_in": due}
            answer["prerequisites"][:0] = [goal] * ("known_goals" not in asked)

        self.on("goals", add)

    def keep_to_the_plan(self):
        self.on("archive", lambda _, answer: answer.update(departures=[]))


@pytest.fixture
def room(studio):
    return Room(studio)
