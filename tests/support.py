"""What many tests need: small subtitle files, and a studio in which to translate them."""

import inspect
import json
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from random import Random

import subtroupe
from ops.simulator.request import Reply
from ops.simulator.server import Simulator
from subtroupe.events.live import open_log
from subtroupe.events.reading import read_events
from subtroupe.runners.store import Store
from subtroupe.subtitles.delivery import Delivery
from subtroupe.subtitles.document import clock
from subtroupe.subtitles.norms import norms_for
from subtroupe.subtitles.reading import parse
from subtroupe.subtitles.script import Script
from subtroupe.subtitles.writing import deliver

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "runners" / "sample"
SERIES = "The Night Ferry"
KEY = "sk-test-0123456789abcdef"
COMMAND = [sys.executable, "-m", "subtroupe"]
_TRANSLATE_OPTIONS = inspect.signature(subtroupe.translate).parameters.keys()


def srt(*cues, seconds=3, gap_ms=100):
    """Each cue is its text, or (start_ms, end_ms, text)."""
    blocks, now = [], 1000
    for number, cue in enumerate(cues, 1):
        start, end, text = cue if isinstance(cue, tuple) else (now, now + seconds * 1000, cue)
        blocks.append(f"{number}\n{clock(start)} --> {clock(end)}\n{text}\n")
        now = end + gap_ms
    return "\n".join(blocks)


def ass(*events, styles=("Default",)):
    """Each event is its text, or a dict of the fields that differ from a plain line's."""
    lines = [
        "[Script Info]",
        "ScriptType: v4.00+",
        "",
        "[V4+ Styles]",
        "Format: Name, Fontname, Italic, Alignment",
        *(f"Style: {name},Arial,{-('Thought' in name)},2" for name in styles),
        "",
        "[Events]",
        "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text",
    ]
    for place, event in enumerate(events):
        e = {"at": (1000 + 4000 * place, 4000 + 4000 * place), "style": "Default"}
        e |= event if isinstance(event, dict) else {"text": event}
        start, end = (clock(ms, ".")[1:-1] for ms in e["at"])
        fields = e.get("layer", 0), start, end, e["style"], e.get("name", ""), "0,0,0"
        lines.append(f"Dialogue: {','.join(map(str, fields))},{e.get('effect', '')},{e['text']}")
    return "\n".join(lines) + "\n"


def vtt(*cues):
    return "WEBVTT\n\n" + re.sub(r"(?<=:\d\d),", ".", srt(*cues))


def ttml(*cues, head="", root=""):
    """Each cue is its content, or a whole <p>."""
    paragraphs = (
        cue if cue.startswith("<p ") else f'<p begin="{1 + 4 * n}s" end="{4 + 4 * n}s">{cue}</p>'
        for n, cue in enumerate(cues)
    )
    return (
        '<tt xmlns="http://www.w3.org/ns/ttml" xmlns:tts="http://www.w3.org/ns/ttml#styling"'
        ' xmlns:ttm="http://www.w3.org/ns/ttml#metadata"'
        f' xmlns:ttp="http://www.w3.org/ns/ttml#parameter" {root}>\n<head>{head}</head>\n'
        "<body><div>\n" + "\n".join(paragraphs) + "\n</div></body></tt>\n"
    )


def script_of(text, into="de", source="en", **options):
    return Script(parse(text), source, norms_for(into), **options)


def spoken(text, **languages):
    """The sentences that a model would be given."""
    return [sentence.text for sentence in script_of(text, **languages).sentences]


def rewritten(text, *translations, into="de", source="en", **delivery):
    script = script_of(text, into, source, retime=delivery.get("retime", False))
    assert len(script.sentences) == len(translations)
    contents = script.fit(dict(enumerate(translations, 1)))
    return deliver(script, contents, Delivery(**delivery)).text


def cues_of(path):
    return parse(Path(path).read_bytes().decode()).cues


def texts_of(path):
    return [cue.content.render() for cue in cues_of(path)]


def edit(path, number, text):
    """As in an editor."""
    cue, whole = cues_of(path)[number - 1], path.read_bytes().decode()
    path.write_bytes((whole[: cue.span[0]] + text + whole[cue.span[1] :]).encode())


def timings_of(path):
    return [(cue.start_ms, cue.end_ms) for cue in cues_of(path)]


def bytes_of(report):
    return Path(report.files[0].output).read_bytes()


def run(*arguments, **options):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=240, **options)


def heed_interrupts():
    """A shell has its background jobs ignore Ctrl-C, and their children would too."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def started(*arguments, **options):
    command, quiet = [*COMMAND, *map(str, arguments)], subprocess.DEVNULL
    return subprocess.Popen(command, stdout=quiet, stderr=quiet, **options)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


@contextmanager
def server(respond):
    """`respond(path, body)` returns a status and a JSON body."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            status, reply = respond(self.path, body and json.loads(body))
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def do_GET(self):
            self.do_POST() if self.path.startswith("/search") else self.send_error(404)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


def kind_of(request):
    """The role that a request to the simulator is for."""
    return request.system.partition("# Your role: the ")[2].partition("\n")[0]


def lines_of(request):
    return [line for line in json.loads(request.user)["dialogue"] if "id" in line]


def say(*texts):
    """A change to a reply: the n-th sentence gets the n-th text, or all get the only one."""

    def change(request, answer):
        ids = [line["id"] for line in lines_of(request)]
        answer["lines"] = [{"id": n, "text": texts[(n - 1) % len(texts)]} for n in ids]

    return change


def asked_of(requests, role):
    """The ids in each request to this role."""
    return [
        [line["id"] for line in lines_of(r)]
        for r in requests
        if role in kind_of(r) and not r.tool_results
    ]


def statuses(report):
    return [file.status for file in report.files]


@dataclass
class Studio:
    folder: Path
    simulator: Simulator
    address: str

    @property
    def calls(self):
        return self.simulator.totals["calls"]

    @property
    def store(self):
        return Store(self.folder / "store")

    def episode(self, number=1):
        """Copies in an episode of the sample."""
        return Path(shutil.copy(SAMPLE / f"The.Night.Ferry.S01E0{number}.en.srt", self.folder))

    def write(self, *cues, name="The.Night.Ferry.S01E01.en.srt", **timing):
        return self.save(name, srt(*cues, **timing))

    def series(self, *episodes):
        """Each episode is a list of cues."""
        return [
            self.write(*cues, name=f"The.Night.Ferry.S01E{number:02}.en.srt")
            for number, cues in enumerate(episodes, 1)
        ]

    def output(self, number=1, language="de"):
        return self.folder / f"The.Night.Ferry.S01E{number:02}.{language}.srt"

    def brief(self, when, **told):
        """Has the memory keeper say this of an episode that holds the text `when`."""

        def change(request, answer):
            if any(when in line["text"] for line in lines_of(request)):
                answer.update(told)

        self.rewrite("memory keeper", change)

    def save(self, name, text, encoding="utf-8"):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.encode(encoding))
        return self.folder / name

    def translate(self, paths, to="de", **options):
        named = {name: options.pop(name) for name in _TRANSLATE_OPTIONS & options.keys()}
        settings = subtroupe.load_settings(**{"ray": "none"} | options)
        return subtroupe.translate(paths, to, settings=settings, **named)

    def events(self, *kinds, series=SERIES):
        with open_log(self.store.folder(series)) as log:
            return [entry.event for entry in read_events(log, *kinds)]

    def spy(self):
        """Returns a list that fills with the simulator's requests."""
        seen, tamper = [], self.simulator.tamper
        self.simulator.tamper = lambda request, reply: (
            seen.append(request) or tamper(request, reply)
        )
        return seen

    def rewrite(self, role, change):
        """Has `change(request, answer)` edit the JSON that this role's model replies with."""
        earlier = self.simulator.tamper

        def tamper(request, reply):
            reply = earlier(request, reply)
            if role in kind_of(request) and not reply.tool:
                answer = json.loads(reply.text)
                change(request, answer)
                reply.text = json.dumps(answer)
            return reply

        self.simulator.tamper = tamper

    def score_all(self, score):
        self.mark(lambda text: score)

    def mark(self, score_of):
        def change(request, answer):
            for line, asked in zip(answer["lines"], lines_of(request), strict=True):
                for mark, text in zip(line["marks"], asked["options"].values(), strict=True):
                    mark["score"] = score_of(text)

        self.rewrite("judge", change)

    def mend(self):
        self.simulator.tamper = lambda request, reply: reply


def sent(requests, role, text=""):
    """The last request to this role that asks about a line with this text."""
    asking = (r for r in reversed(requests) if role in kind_of(r))
    return json.loads(next(r for r in asking if any(text in a["text"] for a in lines_of(r))).user)


def calling(studio, *calls):
    """Has the natural translator make these calls, one a round. Returns a list of the results."""
    results, earlier = [], studio.simulator.tamper

    def tamper(request, reply):
        is_first_try = (request.tools or request.tool_results) and '"best"' not in request.user
        if "natural" in kind_of(request) and is_first_try:
            if len(request.tool_results) < len(calls):
                name, arguments = calls[len(request.tool_results)]
                return Reply(json.dumps(arguments), "tool_use", name)
            results[:] = map(json.loads, request.tool_results)
        return earlier(request, reply)

    studio.simulator.tamper = tamper
    return results


def person(name, gender="unknown", **more):
    return {"name": name, "target": name, "gender": gender, "voice": ""} | more


def remember(*fields, to="de", **more):
    return subtroupe.set_memory(SERIES, to, subtroupe.Row(*fields, **more))


def made_up(seed, count):
    """Lines that no other seed has."""
    draw = Random(seed)
    words = (
        "the river ferry lamp night keeper rope brings takes finds holds over under near every "
        "morning bell water old quiet stone bridge coin passenger never always waits"
    )
    ends = (draw.choice("..!") for _ in range(count))
    return [" ".join(draw.sample(words.split(), 6)).capitalize() + end for end in ends]
