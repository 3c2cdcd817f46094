"""`review --export`: an episode's audit as one read-only file, fit to send to a client."""

from collections.abc import Container
from pathlib import Path

from msgspec.structs import replace

from subtroupe.errors import BadInput
from subtroupe.events.stored import Called, ModelCalled
from subtroupe.events.values import Link
from subtroupe.projections.story import story_order, video_of
from subtroupe.projections.triage import LATER
from subtroupe.runners.dossier import Dossier
from subtroupe.runners.glossaries.rows import FACT, FORBIDDEN, TERM
from subtroupe.runners.outputs import require_writable, write_file
from subtroupe.runners.review.document import is_export, page_html
from subtroupe.runners.review.line import Recollection, SentenceView, line_of
from subtroupe.runners.review.sheet import sheet_of
from subtroupe.runners.review.transcripts import transcript_of
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import store_of
from subtroupe.runners.why import explain_cue


def export_review(
    file: str | Path, html: str | Path, *, full: bool = False, settings: Settings | None = None
) -> None:
    """Without `full` it has no costs, no prompts, and nothing from later episodes."""
    target = Path(html)
    require_writable(target)
    if target.exists() and not is_export(target):
        raise BadInput(f"{target} exists, and is not an earlier export; choose another name")
    dossier = Dossier(Path(file), store_of(settings).origin_of(Path(file)))
    calls = dossier.calls_behind(dossier.take.segmented.sentences)
    sheet = replace(
        sheet_of(dossier, "" if full else LATER),
        read_only="",
        can_undo=False,
        has_outside_edits=False,
    )
    lines = [line_of(explain_cue(dossier, cue, calls)) for cue in dossier.edits.originals]
    if not full:
        discretion = _Discretion(dossier)
        for line in lines:
            line.sentences = list(map(discretion.applied_to, line.sentences))
    cited = {call.id for line in lines for sentence in line.sentences for call in sentence.calls}
    data = {
        "sheet": sheet,
        "lines": {line.cue: line for line in lines},
        **_transcripts(calls, cited),
    }
    write_file(target, page_html(data, f"{sheet.title} {sheet.episode}"))


def _transcripts(calls: dict[str, Called], cited: Container[str]) -> dict[str, object]:
    """Each text is given once, since most calls share their prompts."""
    texts: dict[str, int] = {}
    parts = {
        name: [
            (heading, texts.setdefault(text, len(texts))) for heading, text in transcript_of(call)
        ]
        for name, call in calls.items()
        if name in cited and isinstance(call, ModelCalled)
    }
    return {"calls": parts, "texts": list(texts)}


class _Discretion:
    def __init__(self, dossier: Dossier) -> None:
        self._here = story_order(video_of(dossier.started.episode))
        links = (link for take in dossier.takes.values() for link in take.started.links)
        self._brief_read_ahead = any(map(self._looks_ahead, links))

    def applied_to(self, told: SentenceView) -> SentenceView:
        """Built from what may be shown, so that a field added to the page stays out of here."""
        # Whoever has been told how a line returns may say so in any remark on it.
        may_remark = not any(map(self._looks_ahead, told.links))
        is_later = self._is_later
        memory = [known for known in told.memory if not is_later(known.evidence.episode)]
        return SentenceView(
            sentence=told.sentence,
            final=told.final,
            edition=told.edition,
            model=told.model,
            cause=told.cause and "it was sent back, or what it relied on had changed",
            speaker=told.speaker,
            scene="" if self._brief_read_ahead else told.scene,
            pointers=told.pointers if may_remark else [],
            route=told.route and replace(told.route, reason=told.route.reason * may_remark),
            candidates=[replace(c, critique=c.critique * may_remark) for c in told.candidates],
            revisions=[replace(r, note=r.note * may_remark) for r in told.revisions],
            setbacks=told.setbacks if may_remark else [],
            # Notes and aliases are written for the whole series, by those who know its end.
            memory=[
                replace(m, row=replace(m.row, note="", aliases="")) for m in memory if _is_plain(m)
            ],
            examples=[e for e in told.examples if not is_later(e.evidence.episode)],
            conflicts=[c for c in told.conflicts if c.key.startswith(f"{TERM}:")],
            links=[link for link in told.links if not self._looks_ahead(link)],
            senses=told.senses if may_remark else [],
            # A search of memory may find a later episode's.
            tools=[
                replace(use, arguments=use.arguments * may_remark, result="") for use in told.tools
            ],
        )

    def _looks_ahead(self, link: Link) -> bool:
        return self._is_later(link.pay_off.episode)

    def _is_later(self, episode: str) -> bool:
        return story_order(video_of(episode)) > self._here


def _is_plain(known: Recollection) -> bool:
    """The user may say from the start what the story tells only later."""
    return (
        known.row.kind in (TERM, FORBIDDEN) if known.evidence.is_users else known.row.kind != FACT
    )
