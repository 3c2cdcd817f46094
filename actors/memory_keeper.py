"""The memory keeper: reads ahead, briefs the troupe, and decides what is locked in memory."""

from msgspec.structs import replace

from subtroupe.actors.asking import ask_in_halves
from subtroupe.actors.keeping.briefs import read_brief
from subtroupe.actors.keeping.links import labelled, read_beats, read_links
from subtroupe.actors.keeping.settling import settle
from subtroupe.actors.questions import (
    BriefQuestion,
    LinkQuestion,
    Model,
    ReadQuestion,
)
from subtroupe.events.assignments import Brief, FindLinks, Read, Remember
from subtroupe.events.entries import Memory
from subtroupe.events.stored import Briefed, Decision, EpisodeRead, Linked

MEMORY_KEEPER = "memory-keeper"


class MemoryKeeper:
    def __init__(self, model: Model) -> None:
        self._model = model

    async def handle(self, request: Brief | Remember | Read | FindLinks) -> Decision:
        match request:
            case Brief():
                return await self._brief(request)
            case Read():
                return await self._read(request)
            case FindLinks():
                return await self._link(request)
            case Remember():
                return settle(request)

    async def _brief(self, request: Brief) -> Briefed:
        told = await ask_in_halves(
            self._model, BriefQuestion(request.job, request.work, request.passage)
        )
        causes = request.causes + told.calls
        if told.answer is None:
            return Briefed(request.work, Memory(), (), (), {}, told.failure, causes=causes)
        return replace(read_brief(told.answer, request), causes=causes)

    async def _read(self, request: Read) -> EpisodeRead:
        told = await ask_in_halves(
            self._model, ReadQuestion(request.job, request.work, request.passage)
        )
        beats = read_beats(told.answer, request) if told.answer else ()
        return EpisodeRead(request.work, request.basis, told.failure, beats, causes=told.calls)

    async def _link(self, request: FindLinks) -> Linked:
        if not (beats := labelled(request.beats)):
            return Linked(request.work, request.basis, "", ())
        told = await ask_in_halves(
            self._model, LinkQuestion(request.job, request.work, request.passage, beats)
        )
        links = read_links(told.answer, request) if told.answer else ()
        causes = request.causes + told.calls
        return Linked(request.work, request.basis, told.failure, links, causes=causes)
