"""The page, in Chromium. Playwright has this thread's event loop, so models run before or apart."""

import re
import threading
from contextlib import ExitStack
from html import escape

import pytest
from playwright.sync_api import expect

import subtroupe
from ops.browser import CHROMIUM, chromium
from ops.simulator.flaw import CRITIQUE, with_flaw
from ops.simulator.request import Refused
from tests.support import SERIES, edit, kind_of, lines_of, made_up, person, run, say, texts_of, vtt
from tests.videos import write_video
from tests.words import build

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
expect.set_options(timeout=30_000)

CUES = "We sail at night.", "The Hush is near.", "Bring the lantern.", "Untie the boat."
ATTACK = "</script><script>document.title='taken'</script><img src=x onerror=alert(1)>"


@pytest.fixture
def visit():
    """Opens an address. Any error in the page, or request to elsewhere, fails the test."""
    faults = []
    with ExitStack() as stack:

        def opened(address, **options):
            page = stack.enter_context(chromium()).new_page(**options)
            own = "data:", address.partition("#")[0]
            page.on("pageerror", lambda error: faults.append(error.message))
            page.on("dialog", lambda dialog: faults.append(dialog.message))
            page.on("request", lambda r: r.url.startswith(own) or faults.append(r.url))
            page.goto(address)
            return page

        yield opened
    assert not faults


@pytest.fixture
def output(studio):
    """Its third cue is weak, and was refined. A term is locked in its second."""

    def draft(request, answer):
        for line, asked in zip(answer["lines"], lines_of(request), strict=True):
            is_faithful = "faithful" in kind_of(request)
            if "lantern" in asked["text"]:
                line["text"] = "Bring die Lampe." if is_faithful else "Hol die Lampe her."
            if asked.get("reviewer"):
                line["text"] = "Her mit dem Licht."

    def judge(request, answer):
        for line, asked in zip(answer["lines"], lines_of(request), strict=True):
            for mark, text in zip(line["marks"], asked["options"].values(), strict=True):
                score = {"Bring die Lampe.": 6, "Hol die Lampe her.": 5}.get(text, 9)
                mark.update(score=score, why=f"Marked {score} for its noun.")

    term = {"source": "Hush", "target": "Stille", "note": ""}
    studio.brief("Hush", terms=[term], characters=[person("Pim")])
    studio.rewrite("translator", draft)
    studio.rewrite("judge", judge)
    studio.rewrite("refiner", say("Bring die Laterne."))
    studio.translate(studio.series(CUES, ["Pim fears the Hush.", "So do I."]))
    return studio.output()


def row(page, cue):
    return page.locator(f"#cue-{cue}")


def listed(page):
    return page.locator(".row .time b")


def explained(page, cue):
    why = page.locator(f'.why[data-cue="{cue}"]:not([aria-busy])')
    expect(why).to_be_visible()
    return why


def press(page, key, told):
    page.keyboard.press(key)
    expect(page.locator(".toast").last).to_contain_text(told)


def test_find_a_flagged_line_read_why_correct_it_and_replay(studio, output, serve, visit):
    page = visit(serve().address)
    page.get_by_role("link", name=SERIES).click()
    expect(page.get_by_role("row", name="S01E01")).to_contain_text("1 low score")
    page.get_by_role("link", name="S01E01").click()
    expect(listed(page).first).to_have_text("3")
    expect(row(page, 3)).to_contain_text("Low score")

    why = explained(page, 3)
    expect(why.locator(".candidate").first).to_contain_text("Marked 6 for its noun.")
    expect(why.locator(".revision del")).to_have_text("Lampe")
    expect(why.locator(".revision ins")).to_have_text("Laterne")
    why.locator("summary", has_text="Judge").first.click()
    expect(why.locator("details[open] pre").first).to_contain_text("House style")

    page.locator(".grid").press("Enter")
    page.keyboard.press("Control+a")
    page.keyboard.type("Hol bitte")
    page.keyboard.press("Shift+Enter")
    page.keyboard.type("die Laterne.")
    expect(page.locator(".measures")).to_contain_text("12 / 42 characters")
    press(page, "Enter", "Corrected cue 3")
    expect(row(page, 3)).to_contain_text("Corrected")
    assert texts_of(output)[2] == "Hol bitte\ndie Laterne."

    corrected = output.read_bytes()
    output.unlink()
    assert run("replay", output).returncode == 0 and output.read_bytes() == corrected


def test_pick_approve_send_back_and_undo_by_keyboard(studio, output, serve, visit):
    first, page = output.read_bytes(), visit(serve(output).address)
    explained(page, 3)
    press(page, "2", "Replaced cue 3")
    assert texts_of(output)[2] == "Hol die Lampe her."
    press(page, "u", "Undid the correction")
    assert output.read_bytes() == first

    page.keyboard.press("r")
    expect(page.get_by_role("dialog")).to_contain_text("About $0.")
    page.keyboard.type("Brisker, as an order")
    press(page, "Enter", "Translated cue 3 again")
    assert texts_of(output)[2] == "Her mit dem Licht."
    expect(explained(page, 3)).to_contain_text("You sent it back: Brisker, as an order")
    press(page, "Control+z", "Undid the new translation")
    assert output.read_bytes() == first

    press(page, "a", "Approved cue 3")
    expect(row(page, 3)).to_contain_text("Approved")
    assert subtroupe.why(output, 3).is_approved


def test_typed_words_outlast_a_move_and_a_refusal(studio, output, serve, visit):
    page = visit(serve(output).address)
    editor = page.get_by_label("Translation")
    editor.fill("Noch nicht fertig")
    page.get_by_title("Go to cue 2").click()
    expect(row(page, 3)).to_contain_text("Not saved")
    row(page, 3).click()
    with studio.store.locked(SERIES):
        editor.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("being translated")
    expect(editor).to_have_value("Noch nicht fertig")
    editor.press("Enter")
    expect(row(page, 3)).to_contain_text("Corrected")


def test_typed_words_follow_their_cue_and_replace_none_that_were_not_seen(output, serve, visit):
    page = visit(serve(output).address)
    editor = page.get_by_label("Translation")
    editor.fill("Meine Worte.")
    edit(output, 3, "Ihre Worte.")
    output.write_text(output.read_text().split("\n\n", 1)[1])
    expect(row(page, 2)).to_contain_text("Not saved")
    editor.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text('changed elsewhere to "Ihre Worte."')
    editor.press("Enter")
    expect(row(page, 2)).to_contain_text("Corrected")
    assert texts_of(output)[1] == "Meine Worte."
    press(page, "u", "Undid")
    assert texts_of(output)[1] == "Ihre Worte."


def test_keys_that_outrun_the_server_all_count(output, serve, visit):
    page = visit(serve(output).address + "/4")
    explained(page, 4)
    press(page, "a", "Approved")
    for key in ("Enter", "!", "Enter", "a", "k", "Enter", "?", "Enter", "Control+z", "k", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".toast")).to_contain_text("Undid the correction of cue 3")
    expect(row(page, 2)).to_have_attribute("aria-selected", "true")
    assert texts_of(output)[3].endswith("!") and subtroupe.why(output, 4).is_approved


def test_a_long_episode_is_filtered_sorted_and_searched(studio, serve, visit):
    studio.mark(lambda text: 7 if len(text) % 2 else 9)
    cues = made_up(1, 200)
    cues[149] = (700_000, 700_900, "A needle in all of this dry old hay, and more.")
    studio.translate(studio.write(*cues))
    page = visit(serve(studio.output()).address)
    expect(listed(page)).to_have_count(30)
    page.get_by_role("button", name="All cues").click()
    page.keyboard.press("End")
    expect(row(page, 200)).to_be_in_viewport()
    page.get_by_role("button", name="CPS").click()
    expect(listed(page).first).to_have_text("150")
    for words in ("NEEDLE  in", "#150", "11:40"):
        page.keyboard.press("/")
        page.keyboard.type(words)
        expect(listed(page)).to_have_text(["150"])
        page.keyboard.press("Escape")
        expect(listed(page)).not_to_have_count(1)


def test_memory_leads_to_where_it_was_learned_and_a_term_is_redone(studio, output, serve, visit):
    page = visit(serve(studio.output(2)).address + "/1")
    explained(page, 1).get_by_role("link", name="S01E01 · cue 2").click()
    expect(page.locator('.row[aria-selected="true"]')).to_contain_text("The Hush is near.")

    page.get_by_role("link", name="Memory").click()
    page.get_by_role("button", name="Edit Hush").click()
    page.get_by_label("Rendering").fill("Flaute")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(re.compile(r"2 lines in 2 episodes, for about \$0\.\d"))
    assert "Stille" in output.read_text()
    dialog.get_by_role("button", name="Save and redo").click()
    dialog.get_by_role("button", name="Done").click()
    assert all("Flaute" in studio.output(number).read_text() for number in (1, 2))

    page.get_by_role("button", name="Edit Pim").last.click()
    page.get_by_label("Gender").select_option("female")
    dialog.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".notice")).to_contain_text("no longer follow")


def test_markup_in_a_cue_or_a_reply_shows_as_text_here_and_in_the_export(studio, serve, visit):
    def judge(request, answer):
        for mark in (mark for line in answer["lines"] for mark in line["marks"]):
            mark.update(score=9, why=ATTACK)

    studio.rewrite("judge", judge)
    source = studio.save("Show.S01E01.en.vtt", vtt(f"Type {escape(ATTACK, quote=False)} now."))
    output = studio.translate(source, series=ATTACK).files[0].output
    subtroupe.fix(output, 1, f"Tipp {ATTACK} <i>ein</i>.")
    assert run("review", output, "--export", "audit.html", "--full").returncode == 0
    page = visit(serve(output).address)

    def shows_as_text():
        for column in (".source", ".text"):
            expect(row(page, 1).locator(column)).to_contain_text(
                "<script>document.title='taken'</script>"
            )
        expect(row(page, 1).locator(".text i")).to_have_text("ein")
        expect(explained(page, 1)).to_contain_text(ATTACK)
        expect(page.locator(".trail")).to_contain_text(ATTACK)
        assert page.locator("body :is(script, img)").count() == 0 and page.title() != "taken"

    shows_as_text()
    page = page.context.browser.new_page(offline=True)
    page.goto((studio.folder / "audit.html").as_uri())
    shows_as_text()
    expect(page.get_by_label("Translation")).to_be_hidden()
    expect(page.get_by_role("button", name="Approve")).to_have_count(0)


def test_arabic_runs_from_the_right_and_chinese_is_marked_as_such(studio, serve, visit):
    studio.translate(studio.write(*CUES), to="ar,zh-Hant")
    subtroupe.fix(studio.output(1, "ar"), 1, "مرحبا Pim!")
    address = serve(studio.output(1, "ar")).address + "/1"
    page = visit(address, viewport={"width": 390, "height": 800})
    lefts = """(cell) => [0, 6, 9].map((place) => {
        const range = new Range();
        range.setStart(cell.firstChild, place);
        range.setEnd(cell.firstChild, place + 1);
        return range.getBoundingClientRect().left;
    })"""
    first_letter, name, mark = row(page, 1).locator(".text").evaluate(lefts)
    assert mark < name < first_letter
    page.goto(address.replace("/ar/", "/zh-Hant/"))
    expect(row(page, 1).locator(".text")).to_have_attribute("lang", "zh-Hant")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    row(page, 1).click()
    expect(page.get_by_label("Translation")).to_be_in_viewport()


def test_a_line_plays_with_its_translation_on_it(studio, output, serve, visit):
    video = write_video(studio.folder / "The.Night.Ferry.S01E01.webm", 20)
    page = visit(serve(output).address)
    explained(page, 3)
    page.keyboard.press("Space")
    expect(page.locator(".player.playing .caption")).to_have_text("Bring die Laterne.")
    assert 7.2 <= page.locator("video").evaluate("video => video.currentTime") <= 10.3
    expect(page.locator(".player.playing")).to_have_count(0)
    page.get_by_label("Translation").fill("Licht!")
    expect(page.locator(".caption")).to_have_text("Licht!")

    page.keyboard.press("Escape")
    video.write_bytes(b"not a video")
    page.reload()
    expect(page.locator(".inspector")).to_contain_text("cannot play")


def test_the_overview_follows_a_run(studio, serve, visit):
    sources, freed = studio.series(CUES, ["Untie the rope."]), threading.Event()

    def hold_back(request, reply):
        if (
            "judge" in kind_of(request)
            and "Untie the rope" in str(lines_of(request))
            and not freed.is_set()
        ):
            raise Refused(429, "not yet", 0.2)
        return reply

    studio.translate(sources[0])
    studio.simulator.tamper = hold_back
    page = visit(serve().address)
    page.get_by_role("link", name=SERIES).click()
    expect(page.get_by_role("row", name="S01E01")).to_contain_text("$0.")
    running = threading.Thread(target=studio.translate, args=[sources])
    running.start()
    try:
        expect(page.get_by_role("row", name="S01E02")).to_contain_text("55%")
        expect(page.get_by_text("Running")).to_be_visible()
    finally:
        freed.set()
        running.join()
    expect(page.get_by_role("row", name="S01E02")).to_contain_text("Translated")
    expect(page.get_by_text("Running")).to_have_count(0)


def test_an_edit_in_another_program_shows_and_can_be_recorded(studio, output, serve, visit):
    edit(output, 1, "Nachts geht es los.")
    page = visit(serve(output).address + "/1")
    expect(row(page, 1)).to_contain_text("Edited in the file")
    page.get_by_role("button", name="Record its edits").click()
    expect(row(page, 1)).to_contain_text("Corrected")


def test_learning_shows_its_marks_its_rule_and_what_was_rejected(studio, serve, visit):
    studio.simulator.tamper = with_flaw
    sources = studio.series(made_up(1, 48), made_up(2, 8))
    subtroupe.learn(sources, "de", epochs=2, settings=subtroupe.load_settings(ray="none"))
    history = subtroupe.show_policy(SERIES, "de").epochs
    page = visit(serve().address + f"#/learning/{studio.store.folder(SERIES).name}/de")
    expect(page.locator(".proposal .badge")).to_have_text(["Adopted", "Rejected"])
    expect(page.locator(".prompt .added").first).to_contain_text(CRITIQUE)
    marks = [s for epoch in history for s in epoch.standings if not s.route]
    expect(page.locator(".plot circle")).to_have_count(len(marks))
    expect(page.locator(".routes tbody tr")).to_have_count(5)


def test_the_entry_and_the_frames_that_a_translator_was_given_are_shown(studio, serve, visit):
    build(studio.folder)
    write_video(studio.folder / "The.Night.Ferry.S01E01.webm", 9)
    source = studio.write("What is that?", "He yeeted the lamp over the rail.")
    studio.translate(source, video=True, speech_model="openai/whisper-tiny")
    page = visit(serve(studio.output()).address)
    page.get_by_role("button", name="All cues").click()
    row(page, 1).click()
    expect(page.locator(".frames img").first).to_have_js_property("naturalWidth", 320)
    row(page, 2).click()
    expect(page.locator(".why")).to_contain_text("Wiktionary, CC BY-SA 4.0")
