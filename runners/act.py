"""An act: a few passages in a row, taken from their routes to their refined lines.

Each passage is drafted and judged in calls of its own. What falls to only a few of its sentences,
such as a rescue, is pooled with its neighbours', since every call pays for its prompt.
"""

from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from subtroupe.actors.asking import even_groups
from subtroupe.actors.judge import JUDGE
from subtroupe.actors.memory_keeper import MEMORY_KEEPER
from subtroupe.actors.refiner import REFINER
from subtroupe.actors.together import together
from subtroupe.actors.troupe import ROUTER
from subtroupe.events.assignments import ChooseRoutes, Draft, Judge, Passage, Refine
from subtroupe.events.entries import Idiom
from subtroupe.events.stored import Decision, Drafted, Judged, Recalled, Routed
from subtroupe.events.values import Candidate, Route, Verdict
from subtroupe.runners.take import Take
from subtroupe.subtitles.script import Sentence

_REFINED_SENTENCES = 20


def acts_of(take: Take, parts: Sequence[Sequence[Sentence]]) -> list["Act"]:
    return [Act(take, some) for some in even_groups(parts, take.job.preset.act_passages)]


class Act:
    def __init__(self, take: Take, parts: Sequence[Sequence[Sentence]]) -> None:
        self.take = take
        self.passages = [take.passage(part) for part in parts]
        span = take.transcript.sentences[parts[0][0].id - 1 : parts[-1][-1].id]
        self._whole = take.passage(span) if len(parts) > 1 else self.passages[0]
        self._to_look_up: dict[int, tuple[str, ...]] = {}
        self._senses: list[Idiom] = []
        self._open = {s.id for part in parts for s in part} - self._whole.translations.keys()

    async def translate(self) -> list[Drafted]:
        routed, drafts, judged = await self.first_round()
        verdicts = [verdict for each in judged for verdict in each.verdicts]
        # The others need not wait for the rescue, unless one call would then serve them all.
        early, late = (verdicts, []) if len(self.passages) > 1 else ([], verdicts)

        async def rescue_and_refine() -> None:
            rescues, second = await self._rescue(routed, judged)
            drafts.extend(rescues)
            await self._refine([*late, *second])

        await together([rescue_and_refine(), self._refine(early)])
        await self.take.passage_done(len(self._open))
        return drafts

    async def first_round(self) -> tuple[list[Routed], list[Drafted], list[Judged]]:
        routed = await self.route(self._open)
        drafts = await self.draft([r for each in routed for r in each.routes], routed, {})
        self._senses = [sense for each in drafts for sense in each.senses]
        judged = await together(self._judge(each.work.sentences, drafts, 1) for each in routed)
        return routed, drafts, judged

    async def route(self, ids: Collection[int]) -> list[Routed]:
        take = self.take

        async def route_passage(passage: Passage, own: list[int]) -> Routed:
            work, causes = take.work(MEMORY_KEEPER, own), take.causes_of(own)
            recalled = take.record(Recalled(work, passage.memory, passage.links, causes=causes))
            return await take.assign(ChooseRoutes, ROUTER, passage, own, [recalled])

        shares = ((p, [s.id for s in p.sentences if s.id in ids]) for p in self.passages)
        return await together(route_passage(passage, own) for passage, own in shares if own)

    async def draft(
        self, routes: Sequence[Route], causes: Sequence[Decision], to_beat: dict[int, Candidate]
    ) -> list[Drafted]:
        tools = {route.sentence: route.tools for route in routes}
        flagged = {route.sentence: route for route in routes if route.look_up or route.evidence}
        self._to_look_up |= {route.sentence: route.look_up for route in routes if route.look_up}
        shares: dict[str, list[int]] = {}
        for route in routes:
            for translator in route.translators:
                shares.setdefault(translator, []).append(route.sentence)
        return await together(
            self.take.assign(
                Draft,
                translator,
                self.passage_for(ids),
                ids,
                _touching(causes, ids),
                2 if to_beat else 1,
                to_beat=to_beat,
                tools=tuple(sorted({tool for number in ids for tool in tools[number]})),
                flagged={number: flagged[number] for number in ids if number in flagged},
            )
            for translator, share in shares.items()
            for ids in self._packed(share, self.take.job.preset.passage_sentences)
        )

    def passage_for(self, ids: Sequence[int]) -> Passage:
        holding = (
            p
            for p in self.passages
            if p.sentences[0].id <= ids[0] and ids[-1] <= p.sentences[-1].id
        )
        passage = next(holding, self._whole)
        cues = {passage.sentence(number).cues[0] for number in ids}
        senses = tuple(sense for sense in self._senses if sense.evidence.cue in cues)
        words = {number: self._to_look_up[number] for number in ids if number in self._to_look_up}
        return replace(passage, senses=senses, to_look_up=words)

    async def _judge(
        self,
        ids: Sequence[int],
        drafts: Sequence[Drafted],
        attempt: int,
        earlier: Sequence[Candidate] = (),
    ) -> Judged:
        drafted = (c for each in drafts for c in each.candidates if c.sentence in ids)
        return await self.take.assign(
            Judge,
            JUDGE,
            self.passage_for(ids),
            ids,
            _touching(drafts, ids),
            attempt,
            candidates=(*earlier, *drafted),
        )

    async def _rescue(
        self, routed: Sequence[Routed], judged: Sequence[Judged]
    ) -> tuple[list[Drafted], Sequence[Verdict]]:
        weak = [v for each in judged for v in each.verdicts if v.then == "rescue"]
        if not weak:
            return [], ()
        to_beat = {verdict.sentence: verdict.candidates[0] for verdict in weak}
        routes = [route for each in routed for route in each.routes if route.sentence in to_beat]
        drafts = await self.draft(routes, judged, to_beat)
        self._senses += [sense for each in drafts for sense in each.senses]
        earlier = [candidate for verdict in weak for candidate in verdict.candidates]
        return drafts, (await self._judge(list(to_beat), drafts, 2, earlier)).verdicts

    async def _refine(self, verdicts: Sequence[Verdict]) -> None:
        best = {v.sentence: v.candidates[0] for v in verdicts if v.then == "refine"}
        await together(
            self.take.assign(
                Refine, REFINER, self.passage_for(ids), ids, best={n: best[n] for n in ids}
            )
            for ids in self._packed(sorted(best), _REFINED_SENTENCES)
        )

    def _packed(self, ids: Sequence[int], most: int) -> Iterator[list[int]]:
        """Passages' shares, joined while they fit. No share is split."""
        pack: list[int] = []
        for passage in self.passages:
            share = [n for n in ids if passage.sentences[0].id <= n <= passage.sentences[-1].id]
            if pack and len(pack) + len(share) > most:
                yield pack
                pack = []
            pack += share
        if pack:
            yield pack


def _touching(decisions: Sequence[Decision], ids: Sequence[int]) -> list[Decision]:
    return [each for each in decisions if not set(ids).isdisjoint(each.work.sentences)]
