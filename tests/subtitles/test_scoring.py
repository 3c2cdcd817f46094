"""SubMQM's arithmetic against worked examples, and the paired interval."""

import pytest

from subtroupe.subtitles.scoring.measure import Measure, gap_between, ratio
from subtroupe.subtitles.scoring.submqm import (
    COUNTED_TYPES,
    DIMENSIONS,
    JUDGED_TYPES,
    Error,
    penalties_in,
    with_totals,
)

TYPES = (*JUDGED_TYPES, *COUNTED_TYPES)


def totals(*errors, types=TYPES):
    return with_totals(penalties_in((Error(*error, 1, "", "") for error in errors), types))


def test_there_are_nineteen_types_in_dimensions_whose_weights_add_up():
    assert sorted(TYPES) == sorted(kind for d in DIMENSIONS.values() for kind in d.types)
    assert len(set(TYPES)) == 19
    assert totals()["Overall"] == 0
    assert totals(*((kind, 10) for kind in TYPES))["Overall"] == pytest.approx(10)


@pytest.mark.parametrize(
    ("kind", "overall"),
    [
        ("mistranslation", 0.30 * 10 / 3),
        ("name inconsistency", 0.20 * 10 / 2),
        ("vividness", 0.20 * 10 / 3),
        ("grammar", 0.12 * 10 / 4),
        ("formality", 0.08 * 10 / 2),
        ("lines per box", 0.06 * 10 / 3),
        ("wrong language", 0.04 * 10 / 2),
    ],
)
def test_one_major_error_costs_its_share_of_its_dimension(kind, overall):
    assert totals((kind, 10))["Overall"] == pytest.approx(overall)


def test_a_type_costs_its_worst_error_and_three_minor_ones_make_a_major():
    assert totals(("grammar", 5), ("grammar", 5))["grammar"] == 5
    assert totals(("grammar", 5), ("grammar", 10))["grammar"] == 10
    assert (
        totals(*[("grammar", 5)] * 3)["grammar"] == totals(*[("grammar", 10)] * 4)["grammar"] == 10
    )


def test_without_all_types_there_is_no_overall():
    assert set(totals(types=COUNTED_TYPES)) == {*COUNTED_TYPES, "Technical"}


def measure(*values):
    return Measure("", "", True, [None if v is None else (v, 1) for v in values], ratio)


def test_the_interval_is_paired_and_leaves_out_a_window_that_either_lacks():
    hard_and_easy = [0, 90, 10, 80, 20, 70]
    first, second = measure(*(v + 1 for v in hard_and_easy), 500), measure(*hard_and_easy, None)
    gap = gap_between(first, second)
    assert gap.difference == pytest.approx(1) and gap.interval == pytest.approx((1, 1))
    assert gap_between(measure(1, 2, 3, 4), measure(0, 0, 0, 0)) == (2.5, None)


def test_the_interval_has_the_width_that_the_normal_approximation_gives():
    low, high = gap_between(measure(*[0, 10] * 50), measure(*[0] * 100)).interval
    assert (low, high) == pytest.approx((5 - 1.96 * 0.5, 5 + 1.96 * 0.5), abs=0.15)
