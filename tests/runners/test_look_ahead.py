import json

import pytest

from ops.simulator.request import Refused
from subtroupe import replay, show_memory, why
from subtroupe.events.stored import EpisodeRead, Linked
from tests.support import SERIES, kind_of, lines_of, sent, srt, statuses, texts_of

SET_UP, CLUE, PAY_OFF = "We used to be close.", "We shared one table.", "She is my sister."


def line_in(request, text):
    return next(line for line in request["dialogue"] if line.get("text") == text)


def surveys(requests):
    return [request for request in requests if "story" in kind_of(request)]


@pytest.fixture
def story(studio):
    """A chain of three lines that share no word that matters."""

    def read(request, answer):
        telling = [line for line in lines_of(request) if line["text"] in (SET_UP, CLUE, PAY_OFF)]
        answer["beats"] = [
            {"id": line["id"], "summary": "Kin.", "importance": 5} for line in telling
        ]

    def link(request, answer):
        beats = {beat["text"]: beat["beat"] for beat in json.loads(request.user)["beats"]}
        answer["links"] = [
            {"id": line["id"], "beat": beats[other], "kind": "gender", "keep": "Tell no gender."}
            for line in lines_of(request)
            for pair in ((SET_UP, CLUE), (CLUE, PAY_OFF))
            for one, other in (pair, pair[::-1])
            if line["text"] == one and other in beats
        ] + [
            {"id": 99, "beat": "B1", "kind": "clue", "keep": ""},
            {"id": 1, "beat": "B99", "kind": "clue", "keep": ""},
        ]

    studio.rewrite("story reader", read)
    studio.rewrite("story linker", link)
    return studio.series(
        ["Who lives there?", SET_UP], [CLUE, "Untie the boat."], ["Come in.", PAY_OFF]
    )


@pytest.mark.parametrize(("overlap", "told_first"), [(0, "translator"), (5, "reviser")])
def test_a_set_up_is_told_what_to_keep_and_a_pay_off_gets_its_wording(
    studio, story, overlap, told_first
):
    requests = studio.spy()
    studio.translate(story, overlap=overlap)
    for role in ("memory keeper", "translator", "judge", "reviser"):
        told = line_in(sent(requests, role, SET_UP), SET_UP)
        assert told["sets_up"] == [{"kind": "gender", "keep": "Tell no gender.", "later": CLUE}]
    wordings = texts_of(studio.output(2))[0], texts_of(studio.output(1))[1]
    assert line_in(sent(requests, told_first, PAY_OFF), PAY_OFF)["pays_off"] == [
        {"kind": "gender", "earlier": CLUE, "translation": wordings[0]},
        {"kind": "cause", "earlier": SET_UP, "translation": wordings[1]},
    ]
    assert "sets_up" not in line_in(sent(requests, "translator", SET_UP), "Who lives there?")
    assert why(studio.output(1), 2).sentences[0].links[0].pay_off.episode == "S01E02"
    assert not replay(studio.output(3)).difference


def test_the_tree_grows_backward_from_the_ending(studio, story):
    studio.translate(story)
    nodes = [(node.depth, node.beat.source) for node in show_memory(SERIES, "de").plot]
    assert nodes == [(0, PAY_OFF), (1, CLUE), (2, SET_UP)]


def test_the_story_is_read_once_for_all_languages(studio, story):
    requests = studio.spy()
    studio.translate(story, "de,fr")
    studio.translate(story, "es")
    assert len(surveys(requests)) == 6
    assert len(studio.events(EpisodeRead)) == len(studio.events(Linked)) == 3
    assert why(studio.output(1, "es"), 2).sentences[0].links


def test_episodes_that_arrive_weekly_are_linked_to_the_finished_ones(studio, story):
    requests = studio.spy()
    studio.translate(story[0])
    assert not surveys(requests)
    before = studio.output(1).read_bytes()
    studio.translate(story[1])
    assert line_in(sent(requests, "translator", CLUE), CLUE)["pays_off"][0]["earlier"] == SET_UP
    assert studio.output(1).read_bytes() == before
    assert "S01E02 comes back to this line" in why(studio.output(1), 2).flags[-1].detail


def test_a_link_finds_its_line_in_a_new_cut(studio, story):
    studio.translate(story)
    story[2].write_text(srt("A new opening.", "And more of it.", "Come in.", PAY_OFF))
    requests = studio.spy()
    studio.translate(story, redo=True)
    assert len(line_in(sent(requests, "translator", PAY_OFF), PAY_OFF)["pays_off"]) == 2


@pytest.mark.parametrize(
    "options", [{"quality": "draft"}, {"quality": "paper"}, {"look_ahead": False}]
)
def test_other_presets_do_not_read_ahead(studio, story, options):
    requests = studio.spy()
    studio.translate(story, **options)
    assert requests and not surveys(requests)


def test_a_second_track_of_an_episode_is_no_later_episode(studio):
    sources = [studio.write(SET_UP, name=f"Show.S01E01.en{flag}.srt") for flag in ("", ".sdh")]
    requests = studio.spy()
    assert statuses(studio.translate(sources)) == ["translated"] * 2 and not surveys(requests)


def test_a_model_that_cannot_read_ahead_still_translates(studio, story):
    studio.rewrite("story", lambda request, answer: answer.clear())
    assert studio.translate(story).exit_code == 0
    assert all(read.failure for read in studio.events(EpisodeRead))


@pytest.mark.parametrize("last_call", [2, 5, 8, 15])
def test_a_stopped_series_resumes_to_the_same_files_for_the_same_calls(studio, story, last_call):
    studio.translate(story, out="calm", store="calm")
    needed, answering = studio.calls, studio.simulator.tamper

    def out_of_funds(request, reply):
        if studio.calls >= needed + last_call:
            raise Refused(429, "enforced_spend_limit_reached")
        return answering(request, reply)

    studio.simulator.tamper = out_of_funds
    assert studio.translate(story).stopped
    studio.simulator.tamper = answering
    studio.translate(story)
    assert studio.calls == 2 * needed
    for output in map(studio.output, (1, 2, 3)):
        assert output.read_bytes() == (studio.folder / "calm" / output.name).read_bytes()
