"""`write`, from the premise to files that translate."""

import json
import shutil
import signal

import pytest
from screenplain.parsers import fountain
from screenplain.types import Action, Dialog, Slug

from ops.simulator.request import Reply
from subtroupe import BadInput, check, replay, replay_series, show_memory, why_script
from subtroupe.events.room import LegChosen
from subtroupe.events.stored import ModelCalled
from tests.support import kind_of, run, started, statuses, texts_of, wait_until

CLUE = "Grandmother always winds the cuckoo clock on Fridays."
GOAL, PAY_OFF = "Jonas opens a hidden vault.", "So this is where you kept it!"
QUICK = {"search": False, "seconds": 30}


def line_of(path, words):
    return next(n for n, row in enumerate(path.read_text().splitlines(), 1) if words in row)


def test_a_premise_becomes_screenplays_subtitles_and_a_bible(room):
    report = room.write()
    assert len(room.files()) == 8 and report.written == 3
    assert 0.5 < report.spend.usd / report.estimate.usd < 1.5
    for number in (1, 2, 3):
        play = fountain.parse(room.script(number).open())
        speeches = [str(part.blocks[0][1]) for part in play if isinstance(part, Dialog)]
        assert play.title_page["Title"] == [report.title] and isinstance(next(iter(play)), Slug)
        assert " ".join(speeches).split() == " ".join(texts_of(room.srt(number))).split()
        assert check(room.srt(number)).exit_code == 0
    files, calls = room.files(), room.studio.calls
    room.script(2).unlink()
    assert room.write().files == [str(room.script(2))]
    assert (room.files(), room.studio.calls) == (files, calls)


def test_a_models_text_stays_text_in_every_file(room):
    texts = [
        "INT. TRAP - DAY",
        "/* gone */ [[note]] *loud*",
        "(whispers)",
        "00:00:01,000 --> 00:00:02,000",
        "# <b>x</b>",
    ]
    lines = [{"speaker": who, "manner": "", "text": t} for t in texts for who in ("", "Int. 2^")]
    room.on(
        "script",
        lambda _, told: told.update(scenes=[{"heading": "..dock #1#", "goal": "", "lines": lines}]),
    )
    room.on("outline", lambda _, told: told.update(story="## Setup\n<script>[a](b)</script>"))
    room.write(1)
    kinds = [type(part) for part in fountain.parse(room.script(1).open())]
    assert kinds == [Slug, *[Action, Dialog] * len(texts)]
    assert len(texts_of(room.srt(1))) == len(texts) and "<b>" not in room.srt(1).read_text()
    assert "<script>" not in (room.out / "bible.md").read_text()


@pytest.mark.parametrize("language", ["zh", "ar"])
def test_it_writes_in_other_scripts(room, language):
    room.write(1, language=language)
    assert check(room.srt(1, language)).exit_code == 0


def test_the_search_prefers_the_unused_trope(room):
    worn = {"cause": "debt or need", "method": "bribe", "outcome": "victory", "response": "trust"}
    fresh = {"cause": "rivalry", "method": "disguise", "outcome": "capture", "response": "guilt"}

    def propose(asked, answer):
        is_later = "so_far" in asked and "earlier_anchors" not in asked
        answer["events"] = ["Bribes with cash.", "Bribes with jewels.", *["Dresses up."] * is_later]

    def mark(asked, answer):
        for told, candidate in zip(answer["marks"], asked["candidates"], strict=True):
            is_fresh = "Dresses" in candidate["event"]
            told.update(trope=fresh if is_fresh else worn, logic=9 - is_fresh, drive=8, appeal=8)

    room.on("events", propose)
    room.on("marks", mark)
    room.on("chains", lambda _, told: [m.update(coherence=8, feasibility=8) for m in told["marks"]])
    room.write(writing={"mutation": 0}, until=1)
    first, second, *_ = (e.leg for e in room.studio.events(LegChosen, series="Ferry"))
    assert [leg.chosen[0].event for leg in (first, second)] == ["Bribes with cash.", "Dresses up."]
    # 0.3 x 0.9 + 0.2 x 0.8 + 0.3 x 0 + 0.2 x 0.8, and 0.3 x 0.8 + 0.16 + 0.3 x 1 + 0.16.
    assert [branch.score for branch in second.branches] == [0.59, 0.59, 0.86]
    assert [chain.score for chain in second.chains] == [0.86, 0.56]


def test_the_tree_has_the_papers_shape_and_mutation_follows_the_seed(room):
    def mutants(seed):
        room.write(10, writing={"seed": seed}, until=1, redo=True)
        legs = [e.leg for e in room.studio.events(LegChosen, series="Ferry")][-4:]
        assert all((len(leg.chains), len(leg.chosen)) == (16, 4) for leg in legs)
        assert all(sum(not b.is_mutant for b in leg.branches) == 4 * 15 for leg in legs)
        return [any(b.is_mutant and len(b.path) == 1 for b in leg.branches) for leg in legs]

    assert mutants(1) != mutants(4)


def test_sixty_episodes_survive_a_kill_and_replay_and_a_clue_finds_its_pay_off(room):
    room.goal(GOAL, 40)
    room.plant(2, CLUE, "G1")
    room.pay(40, CLUE, PAY_OFF)
    scripts = room.asked("script")
    room.studio.save("subtroupe.toml", "[writing]\ndepth = 1\n")
    process = started("write", room.premise, "--episodes=60", f"--out={room.out}", "--ray=none")
    wait_until(room.script(25).exists)
    process.send_signal(signal.SIGKILL)
    process.wait()
    assert not room.script(60).exists()
    report = room.write(60)
    assert report.written == 60 and len(scripts) <= 61
    given = {asked["episode"]: asked.get("memories", []) for asked in scripts}
    assert {"episode": 2, "text": CLUE, "words": CLUE, "set_up": "pay it off now"} in given[40]
    assert not any(memory["text"] == CLUE for memory in given[3])

    calls = room.studio.events(ModelCalled, series="Ferry")
    sizes = {(c.work.episode, c.work.role): c.reply.usage.all_input_tokens for c in calls}
    for role in ("scene-planner", "scriptwriter", "archivist"):
        assert sizes["S01E60", role] <= 1.5 * sizes["S01E10", role]

    files = room.files()
    room.script(60).unlink()
    assert replay(room.script(60)).exit_code == 0 and room.files() == files


def test_a_run_that_stops_at_its_budget_ends_as_one_that_did_not(room, monkeypatch):
    stopped = room.write(6, writing=QUICK, budget=0.15)
    assert stopped.exit_code == 4 and 0 < stopped.written < 6
    room.write(6)
    assert [report.difference for report in replay_series("Ferry")] == ["", ""]
    files = room.files()
    shutil.rmtree(room.out)
    monkeypatch.setenv("SUBTROUPE_STORE", "other")
    room.write(6, writing=QUICK)
    assert room.files() == files


def test_replay_notices_other_logic(room, monkeypatch):
    room.write()
    monkeypatch.setattr("subtroupe.actors.room.critic.novelty", lambda *_: 0.5)
    assert "branches_marked" in replay(room.script(1)).difference


def test_a_reply_of_no_use_stops_the_run_and_the_next_asks_again(room):
    earlier = room.studio.simulator.tamper
    room.studio.simulator.tamper = lambda request, reply: (
        Reply("No.") if "archivist" in kind_of(request) else earlier(request, reply)
    )
    assert "archivist has no usable reply for S01E01" in room.write(writing=QUICK).stopped
    room.studio.mend()
    assert room.write().written == 3
    assert not any(report.difference for report in replay_series("Ferry"))


def test_a_script_that_is_far_too_short_is_asked_for_once_more(room):
    room.on("script", lambda _, told: told.update(scenes=told["scenes"][:1]))
    scripts = room.asked("script")
    assert room.write(1).written == 1
    assert len(scripts) == 2 and "should run 120" in scripts[1]["turned_down"]


def test_a_long_speech_is_cut_between_its_sentences(room):
    first, second = (
        "We have found your father's watch.",
        "Among your rags, Miss Vance, and I ask you to confess.",
    )
    room.say(1, f"{first} {second}")
    room.write(1)
    assert {first, second} <= {" ".join(text.split()) for text in texts_of(room.srt(1))}


def test_only_what_the_script_bears_out_is_remembered(room):
    invented = {
        "kind": "clue",
        "text": "Made up.",
        "quote": "never said at all",
        "importance": 5,
        "goals": ["G"],
    }
    room.on("archive", lambda _, told: told["memories"].append(invented))
    room.plant(1, CLUE, "G")
    room.pay(9, CLUE, "")
    report = room.write(writing=QUICK)
    unpaid = [memo.text for memo in report.unpaid]
    assert CLUE in unpaid and "Made up." not in unpaid
    assert CLUE in (room.out / "bible.md").read_text().partition("## Never paid off")[2]


def test_a_missed_goal_is_put_off_and_the_plan_repaired(room):
    room.goal(GOAL, 2)
    room.keep_to_the_plan()
    room.on("archive", lambda _, told: told["goals_met"].pop(0), episode=2)
    added = {"goal": "G", "action": "add prerequisite", "text": "Ilse lies.", "completed_in": 1}
    dropped = {"goal": "G", "action": "drop", "text": "", "completed_in": 0}
    room.on("repair", lambda _, told: told.update(changes=[added, dropped]))
    room.on("repair", lambda _, told: told["episodes"][0].update(synopsis="Mended."))
    scripts = room.asked("script")
    report = room.write(4, writing=QUICK)
    assert list(report.repairs) == [2] and GOAL in report.repairs[2] and not report.unmet_goals
    due = [goal["text"] for goal in scripts[2]["goals"] if goal["duty"] == "completes"]
    assert {GOAL, "Ilse lies."} <= set(due) and scripts[2]["plan"]["synopsis"] == "Mended."
    assert scripts[3]["goals"][0]["goal"] == "G"


def test_a_goal_that_is_met_early_is_not_asked_for_again(room):
    room.goal(GOAL, 4)
    room.keep_to_the_plan()
    room.say(2, PAY_OFF)
    met = {"label": "G1", "quote": PAY_OFF}
    room.on("archive", lambda _, told: told["goals_met"].append(met), episode=2)
    scripts = room.asked("script")
    report = room.write(4, writing=QUICK)
    assert "met early" in report.repairs[2] and not report.unmet_goals
    assert not any(goal["text"] == GOAL for asked in scripts[2:] for goal in asked["goals"])


@pytest.mark.parametrize(
    ("ablation", "absent"),
    [
        ({"search": False}, {"events", "marks", "chains"}),
        ({"look_ahead": False}, {"goals", "repair"}),
        (
            {"direct": True},
            {"events", "marks", "chains", "episodes", "goals", "scenes", "archive", "repair"},
        ),
    ],
)
def test_the_ablations(room, ablation, absent):
    requests = room.studio.spy()
    assert room.write(writing=ablation).written == 3
    asked = [json.loads(request.user) for request in requests]
    every = {
        "outline",
        "events",
        "marks",
        "chains",
        "episodes",
        "goals",
        "scenes",
        "script",
        "archive",
    }
    assert {each["task"] for each in asked} - {"repair"} | absent == every | absent
    assert absent.isdisjoint(each["task"] for each in asked)
    assert any("memories" in each for each in asked) == ("goals" not in absent)


def test_why_gives_the_goal_the_memories_and_the_branches_that_lost(room):
    room.goal(GOAL, 3)
    room.plant(1, CLUE, "G1")
    room.pay(3, CLUE, PAY_OFF)
    room.write()
    planted = why_script(room.script(1), line_of(room.script(1), CLUE))
    assert list(planted.goals) == ["G1", "G"] and planted.goals["G1"].text == GOAL
    told = why_script(room.srt(3), texts_of(room.srt(3)).index(PAY_OFF) + 1)
    assert [memo.text for memo in told.pays_off] == [CLUE]
    assert CLUE in [each.memo.text for each in told.memories]
    lost = next(choice for choice in told.choices if choice.won).lost
    room.script(3).write_text("A new first line.\n\n" + room.script(3).read_text())
    shown = " ".join(run("why", room.script(3), line_of(room.script(3), PAY_OFF)).stdout.split())
    assert len(lost) >= 3 and all(branch.event in shown for branch in lost) and CLUE in shown
    with pytest.raises(BadInput, match="changed in an editor"):
        why_script(room.script(3), 1)


@pytest.mark.parametrize("quality", ["standard", "draft"])
def test_translation_starts_with_what_the_writers_know(room, quality):
    room.goal(GOAL, 3)
    room.plant(1, CLUE, "G1")
    room.pay(3, CLUE, PAY_OFF)
    room.say(1, "The Halcyon sails tonight.", "ILSE")
    room.write()
    rows = {(row.kind, row.source, row.gender) for row in show_memory("Ferry", "de").entries}
    assert {("character", "Ilse", "female"), ("fact", "Halcyon", "")} <= rows
    requests = room.studio.spy()
    assert statuses(room.studio.translate(room.out, quality=quality)) == ["translated"] * 3
    drafts = [json.loads(r.user) for r in requests if "natural" in kind_of(r)]
    lines = {line.get("text"): line for draft in drafts for line in draft["dialogue"]}
    assert PAY_OFF in json.dumps(lines[CLUE]["sets_up"])
    assert lines["The Halcyon sails tonight."]["who"] == "Ilse"
    assert any("Halcyon" in json.loads(r.user).get("recurring", ()) for r in requests)


@pytest.mark.slow
def test_the_command_runs_on_ray(room):
    done = run("write", room.premise, "--episodes=1", "--out=Ferry")
    assert done.returncode == 0 and "1 of 1 episode in Ferry" in done.stdout


def test_it_says_that_it_needs_a_chat_model(room, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    done = run("write", room.premise, "--episodes=3", "--out=Ferry")
    assert done.returncode == 2 and "needs a chat model" in done.stderr and not room.out.exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"episodes": 0}, "from 1 to 100"),
        ({"episodes": 101}, "from 1 to 100"),
        ({"rewrite": 1, "note": "More rain."}, "no episode 1"),
        ({"note": "More rain."}, "go together"),
        ({"series": "Show S02E05"}, "--series"),
        ({"writing": {"kept": 4}}, "at most"),
    ],
)
def test_bad_input_is_refused_before_any_call(room, options, cause):
    with pytest.raises(BadInput, match=cause):
        room.write(**options)
    assert room.studio.calls == 0
