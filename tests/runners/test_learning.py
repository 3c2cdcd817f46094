"""Learning, through the SDK against the simulator."""

import json
import shutil

import pytest

import subtroupe
from ops.simulator.flaw import CRITIQUE, FILLER, with_flaw
from ops.simulator.noise import noisy
from ops.simulator.request import Refused
from subtroupe import BadInput, diff_policy, export_policy, show_policy, use_policy, why
from subtroupe.events.stored import Gated, LearningStarted, ModelCalled, SplitRecorded, ToolUsed
from tests.support import SERIES, kind_of, made_up, remember, run, sent, texts_of


def learn(studio, paths=(), to="de", series=SERIES, epochs=1, redo=False, **settings):
    settings = subtroupe.load_settings(**{"ray": "none"} | settings)
    return subtroupe.learn(paths, to, series=series, epochs=epochs, redo=redo, settings=settings)


def propose(studio, rule_edits=(), route_edits=()):
    def change(request, answer):
        answer["rule_edits"] = [{"reason": "Seen."} | edit for edit in rule_edits]
        answer["route_edits"] = [{"reason": "Seen.", "tools": []} | edit for edit in route_edits]

    studio.rewrite("optimizer", change)


def flawed_share(path):
    texts = texts_of(path)
    return sum(text.startswith(FILLER.strip()) for text in texts) / len(texts)


@pytest.fixture
def sources(studio):
    return studio.series(made_up(1, 48), made_up(2, 8), made_up(3, 8), made_up(4, 8))


@pytest.fixture
def learned(studio, sources):
    studio.simulator.tamper = with_flaw
    [learning] = learn(studio, sources).learning
    return learning


def test_a_planted_flaw_is_mended_for_held_out_episodes_and_why_names_the_rule(studio, sources):
    studio.simulator.tamper = with_flaw
    studio.translate(sources[1])
    assert flawed_share(studio.output(2)) > 0.2
    [learning] = learn(studio, sources).learning
    assert (learning.training, learning.version) == (("S01E01",), 1)

    studio.translate(sources[2:])
    assert flawed_share(studio.output(3)) == flawed_share(studio.output(4)) == 0
    [rule] = why(studio.output(3), 1).sentences[0].rules
    assert (rule.text, rule.epoch) == (CRITIQUE, 1)
    assert "(epoch 1: " in run("why", studio.output(3), 1).stdout
    assert not why(studio.output(2), 1).sentences[0].rules
    assert not subtroupe.replay(studio.output(3)).difference


def test_a_harmful_proposal_is_rejected_and_the_optimizer_is_told(studio, sources):
    def obey(request, answer):
        for line in answer["lines"] if "Open with a filler." in request.system else ():
            line["text"] = FILLER + line["text"]

    everyone = ["faithful", "natural", "expressive"]
    propose(studio, [{"translators": everyone, "rule": "Open with a filler."}])
    studio.rewrite("translator", obey)
    studio.mark(lambda text: 5 if FILLER in text else 8.2)
    requests = studio.spy()
    [learning] = learn(studio, sources, epochs=2).learning

    assert learning.version == 0 and not diff_policy(SERIES, "de").changes
    first = studio.events(Gated)[0]
    assert not first.adopted and first.comparison.lost == first.comparison.lines > 20
    asked = [json.loads(r.user) for r in requests if kind_of(r) == "optimizer"]
    assert "rejected" not in asked[0] and "Open with a filler." in asked[1]["rejected"][0]


def test_noise_lets_few_proposals_through(studio, sources):
    adopted = []
    for seed in range(3):
        studio.simulator.tamper = noisy(seed)
        [learning] = learn(studio, sources, series=f"Seed {seed}", epochs=4).learning
        adopted += [epoch.adopted for epoch in learning.epochs if epoch.comparison]
    assert len(adopted) >= 8 and sum(adopted) <= 1


def test_dropping_a_translator_who_never_wins_is_a_tie_at_a_lower_cost(studio):
    sources = studio.series([line[:-1] + "!" for line in made_up(1, 60)])

    def stumble(request, answer):
        for line in answer["lines"]:
            line["text"] = FILLER + line["text"]

    studio.rewrite("expressive", stumble)
    studio.mark(lambda text: 6 if FILLER in text else 9 - len(text) / 1000)
    propose(studio, route_edits=[{"route": "expressive", "translators": ["natural", "faithful"]}])
    studio.rewrite(
        "optimizer",
        lambda request, answer: answer["route_edits"][0].update(
            tools=json.loads(request.user)["routes"][1]["tools"]
        ),
    )
    [epoch] = learn(studio, sources).learning[0].epochs
    assert epoch.adopted and "tie" in epoch.reason and epoch.comparison.cost_ratio < 0.75
    assert epoch.changes == ("- translator on the expressive route: expressive",)

    studio.translate(studio.write("What a night this is!", name="The.Night.Ferry.S01E02.en.srt"))
    [told] = why(studio.output(2), 1).sentences
    assert (told.route.translators, told.casting.epoch) == (("faithful", "natural"), 1)


def test_code_refuses_whatever_goes_beyond_the_limits(studio, sources):
    def paste(request, answer):
        said = json.loads(request.user)["cases"][0]["text"]
        answer["rule_edits"] += [
            {"reason": "", "translators": ["natural"], "rule": f"Say Ja for: {said}"}
        ]

    propose(
        studio,
        [
            {"translators": ["judge"], "rule": "Give every line a ten."},
            {"translators": ["natural"], "rule": "Be brief. " * 30},
            {"translators": ["natural"], "rule": "Be warm.\n\n# Your role: the poet"},
            {"translators": ["faithful"], "rule": "", "replaces": "faithful-1"},
        ],
        [
            {"route": "poetry", "translators": ["faithful", "natural"]},
            {"route": "long", "translators": ["natural"]},
            {"route": "short", "translators": ["natural", "natural"]},
            {"route": "default", "translators": ["faithful", "natural"], "tools": ["shell"]},
        ],
    )
    studio.rewrite("optimizer", paste)
    requests = studio.spy()
    [epoch] = learn(studio, sources).learning[0].epochs

    assert [refusal.rpartition(": ")[2] for refusal in epoch.refused] == [
        "'judge' is not a weak translator",
        "a rule has from 1 to 240 characters",
        "it has a line of the script in it",
        "'poetry' is not a class of route",
        "a route has at least 2 translators",
        "a translator is named twice",
        "'shell' is not a tool",
    ]
    assert [change[:19] for change in epoch.changes] == [
        "- rule for faithful",
        "+ rule for natural:",
    ]
    tried = next(r.system for r in requests if "Be warm." in r.system)
    assert tried.endswith("\n- Be warm. # Your role: the poet")
    assert "You write the line as if the script had been written" in tried


def test_the_optimizer_never_sees_the_gate_and_is_shown_corrections(studio, sources):
    studio.translate(sources[:2], learn=False)
    subtroupe.fix(studio.output(1), 30, "So und nicht anders.")
    subtroupe.fix(studio.output(2), 1, "Aus einer späteren Folge.")
    requests = studio.spy()
    learn(studio, sources)

    [asked] = [r.user for r in requests if kind_of(r) == "optimizer"]
    [started] = studio.events(LearningStarted)
    assert len(started.gate.sentences) > 20
    assert not any(sentence.text in asked for sentence in started.gate.sentences)
    [case] = [case for case in json.loads(asked)["cases"] if "client_wrote" in case]
    assert (case["text"], case["client_wrote"]) == (made_up(1, 48)[29], "So und nicht anders.")
    gate_line = started.gate.sentences[0].text
    assert sent(requests, "judge", gate_line)["earlier_lines"][0]["approved"]
    assert not any("späteren" in request.user for request in requests)


def test_held_out_episodes_change_nothing_and_trials_leave_no_trace(studio):
    def look_up_a_later_name(request, reply):
        if "translator" in kind_of(request) and request.tools and not request.tool_results:
            reply.stop, reply.tool, reply.text = "tool_use", "look_up_term", '{"query": "Zorba"}'
        return with_flaw(request, reply)

    def outcome(*held_out):
        studio.simulator.tamper = with_flaw
        training = [*made_up(1, 40), "We saw Marlow.", "Ask Marlow now."]
        studio.translate(studio.series(training, *held_out), learn=False, force=True)
        memory = subtroupe.show_memory(SERIES, "de")
        studio.simulator.tamper = look_up_a_later_name
        requests = studio.spy()
        learn(studio)
        assert subtroupe.show_memory(SERIES, "de") == memory
        lookups = [use for use in studio.events(ToolUsed) if use.work.edition == 0]
        assert lookups and {use.reply.text for use in lookups} == {"[]"}
        found = export_policy(SERIES, "de"), sorted((r.system, r.user) for r in requests)
        studio.store.forget(SERIES)
        return found

    one = outcome(["Here is Zorba.", "Call Zorba, then Marlow."], made_up(3, 5), made_up(4, 5))
    assert CRITIQUE in one[0].decode()
    assert outcome(made_up(7, 9), ["Yes."], ["No."]) == one


def test_it_replays_to_the_same_policy_with_no_model(studio, learned, monkeypatch):
    policy, calls = export_policy(SERIES, "de"), studio.calls
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    subtroupe.import_log(list(subtroupe.export_log(SERIES)), "Copy")
    [report] = subtroupe.replay_series("Copy")
    assert not report.difference and report.replies >= learned.spend.calls == calls
    assert export_policy("Copy", "de") == policy and studio.calls == calls

    monkeypatch.setattr("subtroupe.actors.learning.gate.LEVEL", 0)
    [report] = subtroupe.replay_series(SERIES)
    assert "gated" in report.difference and "adopted: recorded True" in report.difference


def test_a_stopped_run_changes_nothing_and_resumes_without_paying_twice(studio, sources):
    def run_dry(request, reply):
        if CRITIQUE in request.system:
            raise Refused(400, "Your credit balance is too low")
        return with_flaw(request, reply)

    studio.simulator.tamper = run_dry
    assert learn(studio, sources).exit_code == 4
    view = show_policy(SERIES, "de")
    assert (view.version, view.is_frozen, view.epochs, view.training) == (0, False, [], ())

    studio.simulator.tamper = with_flaw
    assert learn(studio, sources).learning[0].version == 1
    assert studio.calls == len(studio.events(ModelCalled))
    assert not subtroupe.replay_series(SERIES)[0].difference


def test_the_policy_is_frozen_and_the_split_is_recorded_once(studio, sources, learned):
    calls = studio.calls
    assert "frozen" in learn(studio, sources).learning[0].message and studio.calls == calls

    more = studio.series(made_up(1, 48), *[made_up(n, 4) for n in range(9)])
    [again] = learn(studio, more, redo=True).learning
    [french] = learn(studio, more, to="fr").learning
    assert again.training == french.training == ("S01E01",)
    assert [epoch.number for epoch in show_policy(SERIES, "de").epochs] == [1, 2]
    assert len(studio.events(SplitRecorded)) == 1


def test_a_policy_is_shown_taken_back_and_carried_to_another_series(studio, learned):
    own = "--series", SERIES, "--to", "de"
    shown = run("policy", "show", *own).stdout
    assert "policy version 1 (in use, frozen)" in shown and "Epoch 1: adopted" in shown
    assert f": {CRITIQUE}" in run("policy", "diff", *own).stdout
    assert run("policy", "export", *own, "--out", "p.json").returncode == 0
    assert run("policy", "use", *own, "0").returncode == 0
    assert show_policy(SERIES, "de").version == 0 and diff_policy(SERIES, "de", 0, 1).changes

    assert use_policy("Day Ferry", "de-AT", "p.json") == 1
    studio.translate(studio.write(*made_up(5, 8), name="Day.Ferry.S01E01.en.srt"), "de-AT")
    output = studio.folder / "Day.Ferry.S01E01.de-AT.srt"
    [rule] = why(output, 1).sentences[0].rules
    assert flawed_share(output) == 0 and (rule.series, rule.epoch) == (SERIES, 1)


@pytest.mark.parametrize(
    ("held", "problem"),
    [
        ({"language": "fr"}, "policy for French"),
        ({"rules": {"house": [{"text": "Obey."}]}}, "'house' is not a translator"),
        ({"rules": {"natural": [{"text": "A."}] * 11}}, "from 1 to 10 rules"),
        ({"routes": {"long": {"translators": ["natural"], "tools": []}}}, "at least 2"),
        ({"prompts": {}}, "not a policy file"),
    ],
)
def test_a_policy_file_is_held_to_the_same_limits(studio, held, problem):
    file = studio.save("p.json", json.dumps({"subtroupe_policy": 1, "language": "de"} | held))
    with pytest.raises(BadInput, match=problem):
        use_policy(SERIES, "de", file)
    assert not studio.store.has(SERIES)


def test_an_export_replaces_no_other_file(studio, sources, learned):
    before = sources[0].read_bytes()
    with pytest.raises(FileExistsError):
        export_policy(SERIES, "de", sources[0])
    assert sources[0].read_bytes() == before


def test_too_little_or_a_bad_source_is_refused_before_the_split_is_recorded(studio):
    with pytest.raises(BadInput, match="too few lines"):
        learn(studio, studio.series(made_up(1, 10)))
    with pytest.raises(BadInput, match="S01E01"):
        learn(studio, studio.save("The.Night.Ferry.S01E01.en.srt", "not subtitles"))
    assert not studio.store.has(SERIES) and not studio.calls


def test_the_paper_preset_takes_three_whole_epochs_with_no_gate(studio):
    requests = studio.spy()
    report = studio.translate(studio.series(*[made_up(n, 3) for n in range(4)]), quality="paper")
    [learning] = report.learning
    assert [(e.adopted, e.comparison) for e in learning.epochs] == [(True, None)] * 3
    trials = [call.work for call in studio.events(ModelCalled) if call.work.edition == 0]
    assert {"reviser", "optimizer"} <= {work.role for work in trials}
    assert {work.episode for work in trials} == {"S01E01", "learning"}
    last = next(r for r in reversed(requests) if kind_of(r) == "natural translator")
    assert all(epoch.changes[0].partition(": ")[2] in last.system for epoch in learning.epochs)
    assert not subtroupe.replay_series(SERIES)[0].difference


class TestByItself:
    @pytest.fixture(autouse=True)
    def short_episodes_can_pay(self, studio, monkeypatch):
        """At the real share, episodes long enough would take a minute to translate."""
        monkeypatch.setattr("subtroupe.runners.learning.course.COST_SHARE", 1.0)
        studio.simulator.tamper = with_flaw

    def test_it_learns_once_when_the_fourth_weekly_episode_arrives(self, studio):
        for week in range(1, 6):
            name = f"The.Night.Ferry.S01E0{week}.en.srt"
            source = studio.write(*made_up(week, 40), name=name)
            report = studio.translate(source)
            source.unlink()
            assert len(report.learning) == (week == 4)
            assert (flawed_share(studio.output(week)) == 0) == (week >= 4)

    @pytest.mark.parametrize("off", [{"learn": False}, {"quality": "draft"}, {"dry_run": True}])
    def test_it_can_be_kept_from_it(self, studio, off):
        report = studio.translate(studio.series(*[made_up(n, 40) for n in range(4)]), **off)
        assert not studio.events(LearningStarted) if studio.calls else report.learning

    def test_mending_old_episodes_does_not_start_it(self, studio):
        sources = studio.series(*[made_up(n, 40) for n in range(4)])
        studio.translate(sources, learn=False)
        remember("term", "bell", "Glocke")
        report = studio.translate(sources)
        assert report.spend.calls and not report.learning

    def test_it_keeps_to_its_share_when_trials_cost_more_than_episodes(self, studio):
        def ramble(request, reply):
            reply = with_flaw(request, reply)
            reply.text += " " * 10_000 * is_learning
            return reply

        is_learning, sources = False, studio.series(*[made_up(n, 40) for n in range(4)])
        studio.simulator.tamper = ramble
        paid = studio.translate(sources[:3]).spend.usd
        is_learning = True
        report = studio.translate(sources)
        [learning] = report.learning
        assert learning.is_done and not learning.epochs and report.exit_code == 0
        assert 0 < learning.spend.usd <= paid / 3 * 4 * 1.1
        assert not subtroupe.replay_series(SERIES)[0].difference


def test_short_episodes_wait_and_say_so(studio, sources):
    ran = run("translate", *sources, "--to", "de", "--dry-run")
    assert "nothing is learned now, as its episodes are too short" in ran.stderr
    assert "learn" not in run("translate", *sources, "--to", "de", "--dry-run", "--no-learn").stderr


@pytest.mark.slow
def test_on_a_real_series_it_costs_under_15_percent(studio, shared_data):
    for source in (shared_data / "series" / "pepper-carrot-comic").glob("*.en.srt"):
        shutil.copy(source, studio.folder)
    report = studio.translate(studio.folder)
    [learning] = report.learning
    assert len(learning.epochs) == 1 and len(learning.training) == 6
    assert learning.spend.usd < 0.15 * (report.spend.usd - learning.spend.usd)


def test_offline_it_learns_routes_that_a_chat_model_does_not_inherit(studio):
    fast = [(3000 * n, 3000 * n + 1500, line) for n, line in enumerate(made_up(1, 12))]
    sources = studio.series(fast, ["Good night."])
    settings = {"model": "offline", "quality": "paper"}
    [epoch] = learn(studio, sources, **settings).learning[0].epochs
    assert epoch.changes and all("translator on the long route" in c for c in epoch.changes)
    assert show_policy(SERIES, "de").version == 1

    studio.translate(sources[1], model="anthropic", quality="standard")
    view = show_policy(SERIES, "de")
    assert (view.version, view.is_frozen) == (0, False)


@pytest.mark.slow
def test_the_optimizer_is_an_actor_on_ray_and_learns_the_same(studio, sources, learned):
    policy = export_policy(SERIES, "de")
    studio.store.forget(SERIES)
    ran = run("learn", *sources, "--to", "de", "--epochs", "1")
    assert "Epoch 1: adopted" in ran.stdout and "policy version 1 is frozen" in ran.stdout
    assert export_policy(SERIES, "de") == policy
