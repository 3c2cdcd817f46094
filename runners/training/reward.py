"""The paper's reward, and what GRPO makes of a group's."""

from collections.abc import Sequence
from statistics import fmean, stdev

from subtroupe.runners.training.quality import Estimator
from subtroupe.runners.training.rollouts import Rollout
from subtroupe.subtitles.scoring.new_words import LEMMA_EXACT, hits
from subtroupe.subtitles.words import has_form_of

TERM_WEIGHT, QUERY_WEIGHT = 0.1, 0.1
_LEAST_SPREAD = 1e-4


def rewards_of(
    rollouts: Sequence[Rollout], estimator: Estimator, query_weight: float
) -> list[float]:
    formed = [rollout for rollout in rollouts if rollout.is_well_formed]
    qualities = iter(estimator.quality([(each.item, each.translation) for each in formed]))
    return [
        TERM_WEIGHT * term_hit(rollout)
        + query_weight * query_hit(rollout)
        + (1 - TERM_WEIGHT - query_weight) * next(qualities)
        if rollout.is_well_formed
        else 0
        for rollout in rollouts
    ]


def term_hit(rollout: Rollout) -> float:
    item = rollout.item
    found = hits(item.spans, rollout.translation, item.language)[LEMMA_EXACT]
    return found / len(item.spans) if item.spans else 0


def query_hit(rollout: Rollout) -> bool:
    item = rollout.item
    forms = [form for form in (item.word, item.spelled) if form]
    return any(
        has_form_of(q, form, item.source_language) for q in rollout.queries for form in forms
    )


def difficulties_of(own: Sequence[Rollout], estimator: Estimator) -> list[float]:
    """`own` has one rollout for each item."""
    theirs = estimator.estimate([(each.item, each.item.translation) for each in own])
    ours = estimator.estimate([(each.item, each.translation) for each in own])
    return [reference - model for reference, model in zip(theirs, ours, strict=True)]


def advantages_in(group: Sequence[float]) -> list[float]:
    mean, spread = fmean(group), stdev(group)
    return [(reward - mean) / (spread + _LEAST_SPREAD) if spread else 0 for reward in group]
