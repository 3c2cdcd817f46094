"""Worked examples of the mask, the reward and the allotment. The real run is marked slow."""

import pytest

from ops.benchmarks import training
from subtroupe import BadInput, Recipe, train
from subtroupe.runners.training.allotment import allot
from subtroupe.runners.training.reward import advantages_in, difficulties_of, rewards_of
from subtroupe.runners.training.rollouts import Stage
from subtroupe.subtitles.scoring.new_words import NewWord

ITEM = NewWord("yeet", "to throw", ("pfeffern",), "Yeet it!", "Yeet", "Pfeffer es!", "en", "de")
SEARCH = "<think>Odd.</think><search>yeet</search>"
ANSWER = "<think>Ah.</think><translation>Wir pfeffern es!</translation>"


class Letters:
    """A token for each letter, so that a mask can be read."""

    def encode(self, text, add_special_tokens):
        return list(map(ord, text))

    def decode(self, tokens, skip_special_tokens):
        return "".join(map(chr, tokens))

    def apply_chat_template(self, messages, tokenize, add_generation_prompt):
        return "".join(f"[{m['role']}]{m['content']}[end]" for m in messages) + "[assistant]"


class Fixed:
    def quality(self, translations):
        return [0.9 if text == item.translation else 0.5 for item, text in translations]

    estimate = quality


def played(*turns, most_tokens=4096):
    stage, left = Stage(Letters(), lambda query, _: [f"{query}: throw"], most_tokens), iter(turns)
    return stage.roll_out([ITEM], lambda _: [list(map(ord, next(left)))])[0]


def test_only_the_models_own_tokens_carry_loss():
    rollout = played(SEARCH, ANSWER)
    told = "[end][user]<information>yeet: throw</information>[end][assistant]"
    assert "".join(map(chr, rollout.completion)) == SEARCH + told + ANSWER
    assert rollout.mask == [1] * len(SEARCH) + [0] * len(told) + [1] * len(ANSWER)


@pytest.mark.parametrize(
    ("turns", "query_weight", "expected"),
    [
        ([SEARCH, ANSWER], 0, 0.1 + 0.9 * 0.5),
        ([SEARCH, ANSWER], 0.1, 0.1 + 0.1 + 0.8 * 0.5),
        ([ANSWER], 0.1, 0.1 + 0.8 * 0.5),
        ([ANSWER.replace("pfeffern", "werfen")], 0, 0.9 * 0.5),
        ([SEARCH] * 3 + [ANSWER], 0, 0.55),
        ([SEARCH] * 4, 0, 0),
        (["<translation>Wir pfeffern es!</translation>"], 0, 0),
        (["<think>.</think><information>made up</information>" + ANSWER], 0, 0),
    ],
)
def test_the_reward(turns, query_weight, expected):
    assert rewards_of([played(*turns)], Fixed(), query_weight) == [pytest.approx(expected)]


def test_a_rollout_that_outgrows_its_room_is_not_rewarded():
    assert not played(SEARCH, ANSWER, most_tokens=60).is_well_formed


@pytest.mark.parametrize(
    ("difficulties", "budget", "expected"),
    [
        # 4 exp(0.5) = 6.6, 4 exp(3) is over the cap, and 4 exp(0.25) = 5.1.
        ([0, 0.05, 0.3, -0.05], 0, [4, 7, 8, 5]),
        # 4, 5 and 4 leave three, which are shared one to two.
        ([0.01, 0.02, 0], 16, [5, 7, 4]),
        ([0.01, 0, -0.01], 24, [8, 4, 4]),
    ],
)
def test_the_allotment(difficulties, budget, expected):
    assert allot(difficulties, budget) == expected


def test_difficulty_and_advantage():
    assert difficulties_of([played(ANSWER)], Fixed()) == [pytest.approx(0.4)]
    assert advantages_in([0, 0.5, 1]) == pytest.approx([-1, 0, 1], abs=1e-3)
    assert advantages_in([0.1] * 7) == [0] * 7


def test_a_folder_that_holds_something_is_not_trained_into(tmp_path):
    data, settings = training.write_task(tmp_path)
    with pytest.raises(BadInput, match="not empty"):
        train(data, training.BASE, tmp_path, Recipe(), settings=settings)


@pytest.mark.slow
def test_a_real_run_changes_the_weights_and_raises_the_reward(tmp_path):
    pytest.importorskip("trl")
    from safetensors.numpy import load_file

    data, settings = training.write_task(tmp_path)
    reports = [
        train(data, training.BASE, name, training.recipe_of(steps), settings=settings)
        for name, steps in (("early", 1), ("late", training.STEPS))
    ]
    early, late = (load_file(f"{r.out}/model.safetensors")["model.norm.weight"] for r in reports)
    assert (early != late).any()
    assert reports[1].after.reward > reports[1].before.reward + 0.1


@pytest.mark.slow
def test_the_trainer_takes_no_gradient_from_retrieved_text(tmp_path):
    """With the mask, a rollout that ends in the dictionary's words teaches what it does without."""
    torch = pytest.importorskip("torch")
    from subtroupe.runners.training.grpo import SearchTrainer
    from subtroupe.runners.training.train import load_base

    model, tokenizer = load_base(training.BASE, 0)
    stage = Stage(tokenizer, lambda *_: [], 4096)
    trainer = SearchTrainer(model, tokenizer, stage, [ITEM], Fixed(), Recipe(steps=1), ".", print)

    def gradient(more, is_own):
        rollout = stage.demonstrate(ITEM, searches=False)
        rollout.extend(more, is_own=is_own)
        model.zero_grad()
        trainer.learn_from([rollout], [1.0])
        return model.model.norm.weight.grad.clone()

    plain, words = gradient([], False), tokenizer.encode("yeet: to throw")
    assert torch.allclose(plain, gradient(words, False), atol=1e-5)
    assert not torch.allclose(plain, gradient(words, True), atol=1e-5)
