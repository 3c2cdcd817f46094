"""What the server answers, and whom."""

import json
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import httpx2
import psutil
import pytest

import subtroupe
from subtroupe.runners.review.line import diff_of
from tests.support import (
    COMMAND,
    SERIES,
    edit,
    heed_interrupts,
    kind_of,
    lines_of,
    remember,
    run,
    srt,
    texts_of,
)

CUES = "We sail at night.", "Mind the fog that", "comes over the water.", "Bring the lantern."


class Client:
    def __init__(self, page, studio):
        self.root = page.address.partition("#")[0]
        self.episode = {
            "series": studio.store.folder(SERIES).name,
            "language": "de",
            "episode": "S01E01",
        }

    def post(self, what, headers=None, **fields):
        body = {"ask": what} | self.episode | fields
        return httpx2.post(f"{self.root}ask", json=body, headers=headers, timeout=60)

    def ask(self, what, **fields):
        response = self.post(what, **fields)
        assert response.status_code == 200, response.text
        return response.json()

    def video(self, headers=None, **fields):
        return httpx2.get(f"{self.root}video", params=self.episode | fields, headers=headers)

    def kinds(self):
        return [[d["kind"] for d in row.get("doubts", ())] for row in self.ask("episode")["rows"]]


@pytest.fixture
def client(studio, serve):
    studio.translate(studio.write(*CUES))
    return Client(serve(), studio)


class TestGuard:
    def test_nothing_is_answered_without_the_token(self, client):
        origin, token = client.root.rstrip("/").rsplit("/", 1)
        for path in ("", "ask", "video", f"{token[:-1]}/", f"{token}x/", f"x/{token}/", "é/"):
            assert httpx2.get(f"{origin}/{path}").status_code == 403
        assert httpx2.get(client.root).status_code == 200

    @pytest.mark.parametrize(
        "headers",
        [
            {"host": "rebound.example"},
            {"host": "127.0.0.1.example:80"},
            {"origin": "http://elsewhere.example"},
            {"origin": "http://127.0.0.1:1"},
            {"origin": "null"},
        ],
    )
    def test_another_host_or_origin_is_refused_even_with_it(self, studio, client, headers):
        assert client.post("fix", headers, cue=1, text="Fremd.").status_code == 403
        assert "Fremd" not in studio.output().read_text()

    def test_the_address_for_a_browser_works_once(self, serve):
        page = serve()
        address = page.address_for_one_visit()
        assert page.token not in address
        assert httpx2.get(address).headers["location"] == f"/{page.token}/"
        assert httpx2.get(address).status_code == 403

    def test_it_serves_the_episodes_own_video_and_no_other_file(self, studio, client):
        secret = studio.save("secret.txt", "secret")
        studio.save("The.Night.Ferry.S01E02.mp4", "another's")
        assert client.video().status_code == 404
        own = studio.folder / "The.Night.Ferry.S01E01.mp4"
        own.symlink_to(secret)
        assert client.video().status_code == 404
        own.unlink()
        own.write_text("its own video")
        assert client.video({"range": "bytes=4-6"}).text == "own"
        for fields in ({"series": "../.."}, {"series": str(secret)}, {"episode": "../secret.txt"}):
            assert client.video(**fields).status_code == 400
        assert httpx2.get(f"{client.root}secret.txt").status_code == 404

    def test_a_path_that_only_the_log_names_is_not_written_to(self, studio, client):
        studio.output().unlink()
        assert "gone" in client.ask("episode")["read_only"]
        assert client.post("fix", cue=1, text="Hallo.").status_code == 400
        assert not studio.output().exists()

    def test_a_bad_request_is_told_why(self, client):
        for what, fields in (
            ("shell", {}),
            ("why", {"cue": "one"}),
            ("why", {"cue": 99}),
            ("fit", {"cue": 0, "text": "a"}),
            ("fix", {"cue": 1, "text": " "}),
            ("pick", {"cue": 1, "sentence": 3, "text": "a"}),
            ("memory", {"language": "??"}),
            ("episode", {"episode": "S09E09"}),
        ):
            response = client.post(what, **fields)
            assert response.status_code == 400 and response.json()["error"]


def test_the_command_prints_its_address_and_listens_on_loopback_until_interrupted(studio):
    with subprocess.Popen(
        [*COMMAND, "review"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=heed_interrupts,
    ) as command:
        try:
            address = command.stdout.readline().strip()
            assert httpx2.post(f"{address}ask", json={"ask": "library"}).json() == []
            sockets = psutil.Process(command.pid).net_connections()
            assert {s.laddr.ip for s in sockets} == {"127.0.0.1"}
            taken = run("review", "--port", urlsplit(address).port)
            assert taken.returncode == 2 and "cannot listen" in taken.stderr
        finally:
            command.send_signal(signal.SIGINT)
        assert "Traceback" not in command.stderr.read()


def test_each_kind_of_doubt_is_found_and_a_sound_line_has_none(studio, serve):
    drafts = {
        "Sound.": ["Alles gut."],
        "Weak here.": ["Schwach hier."],
        "They differ on this one.": [
            "Da sind sie sich uneins.",
            "Hier gehen die Meinungen auseinander.",
        ],
        "Too fast.": ["Das ist viel zu schnell zum Lesen."],
        "The Hush.": ["Die Ruhe."],
        "Nothing comes of this one.": [""],
    }

    def draft(request, answer):
        for line, asked in zip(answer["lines"], lines_of(request), strict=True):
            line["text"] = drafts[asked["text"]][-("natural" in kind_of(request))]

    for role in ("translator", "refiner"):
        studio.rewrite(role, draft)
    studio.mark(lambda text: 6 if "Schwach" in text else 9)
    cues = [(n * 9000, n * 9000 + (900 if "fast" in t else 4000), t) for n, t in enumerate(drafts)]
    glossary = studio.save("terms.csv", "source,de\nHush,Stille\n")
    studio.translate(studio.write(*cues), glossary=glossary, revision=False)
    client = Client(serve(), studio)
    assert client.kinds() == [
        [],
        ["score", "rescued"],
        ["disagreement"],
        ["norm"],
        ["term"],
        ["untranslated"],
    ]

    [status] = client.ask("overview")["episodes"]
    assert status["tally"]["doubtful"] == 5
    client.ask("approve", seen={4: [27_000, None]})
    client.ask("fix", cue=2, text="Hier hakt es.")
    [status] = client.ask("overview")["episodes"]
    assert (status["tally"]["doubtful"], status["tally"]["reviewed"]) == (3, 2)


def test_the_overview_adds_up_what_was_paid_and_tells_a_stopped_episode(studio, serve):
    sources = studio.series(CUES, ["Untie the boat."])
    client, usd = Client(serve(), studio), studio.translate(sources[0]).spend.usd
    assert client.ask("overview")["usd"] == pytest.approx(usd)
    studio.simulator.spend_cap_calls = studio.calls + 1
    stopped = studio.translate(sources, look_ahead=False)
    studio.store.docket(studio.store.folder(SERIES)).publish([("de", "S01E02")])  # As if killed.
    overview = client.ask("overview")
    assert [status["state"] for status in overview["episodes"]] == ["done", "stopped"]
    assert [status["usd"] for status in overview["episodes"]] == pytest.approx(
        [usd, stopped.spend.usd]
    )
    assert not overview["is_running"]

    subtroupe.forget(SERIES)
    studio.simulator.spend_cap_calls = None
    usd = studio.translate(sources[1]).spend.usd
    assert client.ask("overview")["usd"] == pytest.approx(usd)


def test_a_change_is_refused_if_its_cue_has_moved_since_the_page_saw_it(studio, client):
    start = client.ask("episode")["rows"][3]["start_ms"]
    studio.output().write_text(srt((0, 500, "Ein Vorspann.")) + "\n" + studio.output().read_text())
    assert (
        "moved" in client.post("fix", cue=4, text="Licht.", seen={4: [start, None]}).json()["error"]
    )
    rows = client.ask("fix", cue=5, text="Licht.", seen={5: [start, None]})["sheet"]["rows"]
    assert rows[0]["is_unpaired"] and (rows[4]["source"], rows[4]["text"]) == (CUES[3], "Licht.")


def test_a_file_that_has_moved_is_the_one_that_changes(studio, serve):
    studio.translate(studio.write(*CUES))
    moved = shutil.copy(studio.output(), studio.folder / "for review.srt")
    Client(serve(moved), studio).ask("fix", cue=4, text="Licht.")
    assert texts_of(moved)[3] == "Licht." != texts_of(studio.output())[3]


def test_a_bilingual_file_is_measured_and_edited_without_its_source(studio, serve):
    studio.translate(studio.write(*CUES), bilingual=True)
    row = Client(serve(), studio).ask("fix", cue=4, text="Licht.")["sheet"]["rows"][3]
    assert (row["text"], row["width"]) == ("Licht.", 6)
    assert texts_of(studio.output())[3] == f"Licht.\n{CUES[3]}"


def test_the_editor_is_told_how_words_would_break_and_what_they_would_breach(studio, serve):
    glossary = studio.save("terms.csv", "source,de\nlantern,Funzel\n")
    studio.translate(studio.write(*CUES), glossary=glossary)
    text = "Bring mir doch bitte die alte Laterne, die im Schuppen hängt."
    fit = Client(serve(), studio).ask("fit", cue=4, text=text)
    assert (fit["widths"], fit["broken_terms"]) == ([38, 22], ['"lantern" must be "Funzel"'])
    subtroupe.fix(studio.output(), 4, text)
    assert texts_of(studio.output())[3] == fit["text"]


def test_readers_and_a_writer_at_once(studio, client):
    with ThreadPoolExecutor(4) as threads:
        readings = [
            threads.submit(client.ask, what) for what in ("episode", "overview", "memory") * 12
        ]
        for number in range(4):
            client.ask("fix", cue=4, text=f"Fassung {number}.")
        assert all(reading.result() for reading in readings)
    assert client.ask("episode")["rows"][3]["text"] == "Fassung 3."


def test_a_diff_goes_by_words_or_where_there_are_no_spaces_by_characters():
    assert diff_of("Hol die alte Lampe her.", "Hol die <i>neue Laterne</i> her.") == [
        ("=", "Hol die "),
        ("-", "alte Lampe"),
        ("+", "neue Laterne"),
        ("=", " her."),
    ]
    assert diff_of("把灯拿来", "把灯笼拿来") == [("=", "把灯"), ("+", "笼"), ("=", "拿来")]


class TestExport:
    SET_UP, PAY_OFF = "We used to be close.", "She is my sister."

    @pytest.fixture
    def output(self, studio):
        """Its episode is translated last, and every role repeats what it has heard of the next."""

        def read(request, answer):
            answer["beats"] = [
                {"id": a["id"], "summary": "sister", "importance": 5} for a in lines_of(request)
            ]

        def link(request, answer):
            beats = [
                b["beat"] for b in json.loads(request.user)["beats"] if b["text"] == self.PAY_OFF
            ]
            ids = [line["id"] for line in lines_of(request) if line["text"] == self.SET_UP]
            answer["links"] = [
                {"id": n, "beat": b, "kind": "gender", "keep": "Hide the sister."}
                for n in ids
                for b in beats
            ]

        def judge(request, answer):
            for line, asked in zip(answer["lines"], lines_of(request), strict=True):
                for mark in line["marks"]:
                    mark.update(
                        score=9, why="Hides the sister." if "sets_up" in asked else "Reads well."
                    )

        studio.rewrite("story reader", read)
        studio.rewrite("story linker", link)
        studio.rewrite("judge", judge)
        studio.brief(
            self.PAY_OFF, terms=[{"source": "Vera", "target": "Vera", "note": "the sister"}]
        )
        studio.brief(self.SET_UP, scenes=[{"first": 1, "tone": "tense", "note": "On his sister."}])
        sources = studio.series(["Vera lives there.", self.SET_UP], ["Ask Vera.", self.PAY_OFF])
        studio.translate(sources[1], instructions="Keep it prim.")
        studio.translate(sources)
        remember("fact", "Vera", note="She is the sister.")
        subtroupe.redo_outdated(SERIES, "de", settings=subtroupe.load_settings(ray="none"))
        return studio.output()

    def exported(self, output, **options):
        subtroupe.export_review(output, "audit.html", **options)
        html = output.with_name("audit.html").read_text()
        return html.partition('id="exported">')[2].partition("</script>")[0]

    def test_only_a_full_one_has_costs_prompts_and_later_episodes(self, output):
        plain, full = self.exported(output), self.exported(output, full=True)
        for secret in ("usd", "House style", "Keep it prim", "sister", "S01E02"):
            assert secret in full and secret not in plain
        assert "Reads well." in plain and str(output.parent) not in plain + full

    def test_it_replaces_only_an_earlier_export(self, output):
        before = output.read_bytes()
        refused = run("review", output, "--export", output)
        assert refused.returncode == 2 and output.read_bytes() == before


def test_a_kept_sheet_is_never_stale(studio, serve):
    studio.translate(studio.write(*CUES))
    rows = lambda: Client(serve(), studio).ask("episode")["rows"]  # noqa: E731
    first = rows()
    [kept] = (studio.store.folder(SERIES) / "sheets").iterdir()
    written = kept.stat().st_mtime_ns
    assert rows() == first and kept.stat().st_mtime_ns == written

    subtroupe.approve(studio.output(), [1])
    assert rows()[0]["state"] == "approved"
    edit(studio.output(), 4, "Hol die Laterne.")
    assert rows()[3]["text"] == "Hol die Laterne."
    kept.write_bytes(kept.read_bytes()[:100])
    client = Client(serve(), studio)
    assert client.ask("episode")["rows"] == rows()
    assert client.ask("why", cue=1)["sentences"][0]["candidates"]
