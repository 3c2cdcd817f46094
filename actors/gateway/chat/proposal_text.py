"""The optimizer's question as the JSON object that prompts/optimizer.md describes."""

from msgspec.structs import asdict

from subtroupe.actors.gateway.chat.fields import Entry, present
from subtroupe.actors.questions import ProposalQuestion, rule_label
from subtroupe.actors.tools.kit import SEARCH_WEB, TOOLS
from subtroupe.actors.translator import TRANSLATORS
from subtroupe.events.assignments import Case
from subtroupe.projections.policy import rules_of, statement_of


def proposal_fields(question: ProposalQuestion) -> Entry:
    policy, memory = question.job.policy, question.passage.memory
    only = question.job.preset.only_translator
    routes = [
        present(route=kind, translators=names, tools=policy.tools[kind])
        for kind, names in policy.routes.items()
    ]
    tools = [
        {"tool": name, "does": does, "used": question.tool_uses.get(name, 0)}
        for name, (does, _) in TOOLS.items()
        if name != SEARCH_WEB  # Trials have no web, so nothing is known of its worth.
    ]
    return present(
        profile=memory.profile,
        client=memory.instructions,
        translators=[
            present(
                name=name,
                role=statement_of(policy, name).rpartition("\n")[2],
                editable=name in question.weak,
                rules={rule_label(name, n): r.text for n, r in enumerate(rules_of(policy, name))},
            )
            for name in ((only,) if only else TRANSLATORS)
        ],
        routes=not only and routes,
        tools=not only and tools,
        standings=[asdict(s) | {"route": s.route or "all"} for s in question.standings],
        cases=list(map(_case, question.cases)),
        corrections=[{"text": e.source, "client_wrote": e.text} for e in question.corrections],
        rejected=list(question.rejected),
    )


def _case(case: Case) -> Entry:
    drafts = [
        present(by=c.translator, text=c.text, mark=c.score, critique=c.critique)
        | present(checks=[finding.detail for finding in c.findings])
        for c in case.candidates
    ]
    return present(
        route=case.route.kind,
        before=case.before,
        text=case.sentence.text,
        max_chars=case.sentence.max_chars,
        drafts=drafts,
        client_wrote=case.corrected,
    )
