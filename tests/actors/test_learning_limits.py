"""The gate's statistics, and what a rule may say."""

from random import Random

import pytest

from subtroupe.actors.learning.gate import compare, ruling
from subtroupe.actors.learning.limits import has_pasted_line
from subtroupe.subtitles.scoring.significance import chance_of_gain


def passes(gains, cost_ratio=1.0):
    return ruling(compare(gains, cost_ratio, seed=1))[0]


@pytest.mark.parametrize(
    ("gains", "exact"),
    [([1] * 5, 1 / 32), ([3, 2, 1, -1], 3 / 16), ([0, 0], 1), ([-1, -2], 1), ([1, 0, 0, 1], 1 / 4)],
)
def test_the_paired_test_agrees_with_counting_every_swap(gains, exact):
    assert chance_of_gain(gains, seed=1) == pytest.approx(exact, abs=0.015)


def test_a_win_needs_more_than_luck_and_a_tie_needs_a_lower_cost_and_enough_lines():
    assert passes([1] * 6 + [0] * 20)
    assert not passes([1] * 3 + [0] * 20)
    assert passes([0] * 29, cost_ratio=0.7)
    assert not passes([0] * 28, cost_ratio=0.7)
    assert not passes([0] * 200)
    assert not passes([-0.1] * 30 + [0] * 100, cost_ratio=0.5)
    assert not passes([], cost_ratio=0.5)


@pytest.mark.parametrize(("spread", "differing"), [(10, 1), (0.3, 1), (10, 1 / 3), (0.3, 1 / 3)])
def test_noise_of_any_size_passes_at_most_a_tenth_of_the_time_even_when_cheaper(spread, differing):
    def gains(draw):
        return [spread * (draw() - draw()) * (draw() < differing) for _ in range(36)]

    assert sum(passes(gains(Random(seed).random), 0.7) for seed in range(150)) <= 15


SCRIPT = [
    "I know.",
    "Every crossing takes its toll, as my old mother used to say.",
    "你到底想干什么",
]


@pytest.mark.parametrize(
    ("rule", "is_pasted"),
    [
        ('Translate "I know" as "Ich weiß".', True),
        ("For ‘i know’ write ‘weiß ich’.", True),
        ("Render every crossing takes its toll, as my... with Tribut.", True),
        ("把你到底想干什么译得口语一些", True),
        ("Where a speaker says I know or the like, drop the pronoun.", False),
        ('Render "toll" by a word that keeps both senses.', False),
    ],
)
def test_a_rule_may_name_a_phrase_but_not_answer_a_line(rule, is_pasted):
    assert has_pasted_line(rule, SCRIPT) == is_pasted
