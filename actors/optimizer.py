"""The optimizer: turns a trial's marks into a proposal for the translators' rules and routes."""

from msgspec.structs import replace

from subtroupe.actors.asking import ask_whole
from subtroupe.actors.guards.junk import tidy, visible
from subtroupe.actors.learning import limits
from subtroupe.actors.learning.evidence import (
    MOST_CORRECTIONS,
    is_weak,
    marks_in,
    standings_of,
    telling_cases,
    weak_translators,
)
from subtroupe.actors.questions import (
    Model,
    ProposalQuestion,
    RouteEdit,
    RuleEdit,
    rule_label,
)
from subtroupe.actors.translator import TRANSLATORS
from subtroupe.events.assignments import Propose
from subtroupe.events.lessons import Casting, Lessons, Rule
from subtroupe.events.stored import Proposed
from subtroupe.projections.policy import casting_of, differences, rules_of, taught

OPTIMIZER = "optimizer"
_MOST_EDITS = 8  # Of each kind.
_MOST_REASON_CHARS = 200


class Optimizer:
    def __init__(self, model: Model) -> None:
        self._model = model

    async def handle(self, request: Propose) -> Proposed:
        job, work = request.job, request.work
        standings = standings_of(request.cases, job.preset)
        if not standings:
            failure = "no draft could be marked"
            return Proposed(work, (), job.policy.lessons, (), (), failure, causes=request.causes)
        is_corrected = request.corrections or any(case.corrected for case in request.cases)
        only = job.preset.only_translator
        everyone = (only,) if only else TRANSLATORS
        weak = weak_translators(standings, job.preset)
        # A fault in the lines that would air, as in those that were corrected, is everyone's.
        bests = [max(marks.values()) for case in request.cases if (marks := marks_in(case))]
        if is_corrected or is_weak(bests, job.preset):
            weak = everyone
        question = ProposalQuestion(
            job,
            work,
            request.passage,
            standings,
            weak,
            telling_cases(request.cases, weak, job.preset),
            request.corrections[-MOST_CORRECTIONS:],
            request.tool_uses,
            request.rejected,
        )
        told = await ask_whole(self._model, question)
        proposal = _Proposal(request, weak)
        for rule_edit in told.answer.rule_edits[:_MOST_EDITS] if told.answer else ():
            proposal.edit_rules(rule_edit)
        for route_edit in told.answer.route_edits[:_MOST_EDITS] if told.answer else ():
            proposal.edit_route(route_edit)
        return Proposed(
            work,
            standings,
            proposal.lessons,
            tuple(differences(job.policy, taught(job.policy, proposal.lessons))),
            tuple(proposal.refused),
            told.failure,
            causes=request.causes + told.calls,
        )


class _Proposal:
    """Takes each edit that keeps within the limits, and notes why it left any other."""

    def __init__(self, request: Propose, weak: tuple[str, ...]) -> None:
        self._policy, self._epoch, self._weak = request.job.policy, request.work.attempt, weak
        self._may_reroute = not request.job.preset.only_translator
        self._script = [
            *(c.text for case in request.cases for c in case.candidates),
            *(text for case in request.cases for text in (case.sentence.text, case.corrected)),
            *(text for example in request.corrections for text in (example.source, example.text)),
        ]
        self._labelled = {
            rule_label(name, place): rule.text
            for name in TRANSLATORS
            for place, rule in enumerate(rules_of(self._policy, name))
        }
        self.lessons = self._policy.lessons
        self.refused: list[str] = []

    def edit_rules(self, edit: RuleEdit) -> None:
        rule = Rule(tidy(edit.rule), epoch=self._epoch, reason=_reason(edit.reason))
        if limits.has_pasted_line(rule.text, self._script):
            return self._refuse(rule.text, "it has a line of the script in it")
        old = self._labelled.get(edit.replaces.strip())
        for name in edit.translators:
            if name not in self._weak:
                self._refuse(rule.text, f"{name!r} is not a weak translator")
                continue
            had = rules_of(taught(self._policy, self.lessons), name)
            if rule.text in (other.text for other in had):
                continue
            rules = tuple(r for r in (*had, rule) if r.text not in (old, ""))
            if fault := limits.fault_in_rules(name, rules):
                self._refuse(rule.text, fault)
            elif rules != had:
                self.lessons = replace(self.lessons, rules=self.lessons.rules | {name: rules})
        return None

    def edit_route(self, edit: RouteEdit) -> None:
        casting = Casting(
            edit.translators, edit.tools, epoch=self._epoch, reason=_reason(edit.reason)
        )
        fault = limits.fault_in_casting(edit.route, casting)
        if fault or not self._may_reroute:
            return self._refuse(f"the {edit.route} route", fault or "there is only one translator")
        had = casting_of(self._policy, edit.route)
        if (set(had.translators), set(had.tools)) != (set(edit.translators), set(edit.tools)):
            # Equal marks go to the translator who comes first, which is not the model's to choose.
            casting = replace(
                casting, translators=tuple(sorted(edit.translators, key=TRANSLATORS.index))
            )
            self.lessons = Lessons(self.lessons.rules, self.lessons.routes | {edit.route: casting})
        return None

    def _refuse(self, what: str, why: str) -> None:
        if (refusal := visible(f"{what[: limits.MOST_RULE_CHARS]}: {why}")) not in self.refused:
            self.refused.append(refusal)


def _reason(text: str) -> str:
    return tidy(text)[:_MOST_REASON_CHARS]
