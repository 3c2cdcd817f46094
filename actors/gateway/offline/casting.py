"""Proposes routes from the standings. A translation model has no prompt, so it has no rules."""

from subtroupe.actors.gateway.calls import Call
from subtroupe.actors.learning.limits import LEAST_TRANSLATORS
from subtroupe.actors.questions import ProposalAnswer, ProposalQuestion, RouteEdit

_LEAST_DRAFTS = 8
_WORTH_A_PLACE = 0.03  # The share of a route's sentences for which a translator is best alone.


async def propose_routes(question: ProposalQuestion, _: Call) -> ProposalAnswer:
    policy, edits = question.job.policy, []
    for kind, cast in policy.routes.items():
        standings = [s for s in question.standings if s.route == kind and s.drafts >= _LEAST_DRAFTS]
        ranked = sorted(standings, key=lambda s: (-s.best, -s.mean, s.translator not in cast))
        chosen = [
            s
            for place, s in enumerate(ranked)
            if place < LEAST_TRANSLATORS or s.alone >= _WORTH_A_PLACE * s.drafts
        ]
        was_rejected = any(f" on the {kind} route" in change for change in question.rejected)
        if len(chosen) >= LEAST_TRANSLATORS and not was_rejected:
            reason = ", ".join(f"{s.translator} was best in {s.best} of {s.drafts}" for s in chosen)
            names = tuple(s.translator for s in chosen)
            edits.append(RouteEdit(reason, kind, names, policy.tools[kind]))
    return ProposalAnswer(route_edits=tuple(edits))
