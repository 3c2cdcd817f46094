"""What the writers know, as series memory for the translators."""

from collections import defaultdict
from collections.abc import Mapping

from subtroupe.events.entries import Character, Evidence, Fact, Memory
from subtroupe.events.room import HandedOver
from subtroupe.events.story import Episode
from subtroupe.events.values import Beat, Link
from subtroupe.projections.room.story import Story
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.reading import parse
from subtroupe.subtitles.screenplay import lines_of
from subtroupe.subtitles.script import Script, Sentence
from subtroupe.subtitles.spotting import spotted
from subtroupe.subtitles.terms import mentions

WRITERS = "the writers"
_MOST_NOTE_CHARS = 400

Said = list[tuple[int, Sentence]]  # Each sentence, after the number of its line.


def episode_name(number: int) -> str:
    return f"S01E{number:02}"


def handed_over(story: Story, norms: Norms, number: int) -> HandedOver:
    said = {n: _said(episode, norms) for n, episode in story.episodes.items()}
    people, terms = {p.name: p for p in story.characters}, {t.term: t for t in story.terms}
    speakers = {
        n: [lines_of(story.episodes[n].scenes)[at].speaker for at, _ in said[n]] for n in said
    }

    def first(*names: str) -> Evidence | None:
        found = (
            Evidence(episode_name(n), sentence.cues[0], WRITERS)
            for n in said
            for (_, sentence), speaker in zip(said[n], speakers[n], strict=True)
            if speaker in names or any(mentions(sentence.text, name) for name in names)
        )
        return next(found, None)

    characters = [
        Character(name, p.gender, p.description[:_MOST_NOTE_CHARS], at, aliases)
        for name, p in people.items()
        for aliases in [_own_first_name(name, people)]
        if (at := first(name, *aliases))
    ]
    facts = [
        Fact(name, term.meaning[:_MOST_NOTE_CHARS], at)
        for name, term in terms.items()
        if (at := first(name))
    ]
    memories = {
        episode_name(n): Memory(
            profile=f"{story.outline.title}. {story.outline.story}"[:_MOST_NOTE_CHARS]
            if n == 1
            else "",
            story=episode.record.summary,
            characters=tuple(c for c in characters if c.evidence.episode == episode_name(n)),
            facts=tuple(fact for fact in facts if fact.evidence.episode == episode_name(n)),
        )
        for n, episode in story.episodes.items()
    }
    names = *(name for c in characters for name in c.names), *(fact.subject for fact in facts)
    by_words = {episode_name(n): _by_words(said[n], speakers[n]) for n in said}
    return HandedOver(number, memories, names, by_words, _links(story, said))


def _own_first_name(name: str, people: Mapping[str, object]) -> tuple[str, ...]:
    first, *rest = name.split()
    is_shared = sum(other.split()[0] == first for other in people) > 1
    return (first,) if rest and first.isalpha() and not is_shared else ()


def _said(episode: Episode, norms: Norms) -> Said:
    lines = {cue.number: line for line, cue in spotted(episode.scenes, norms)}
    sentences = Script(parse(episode.srt), norms.language, norms).sentences
    return [(lines[s.cues[0]], s) for s in sentences if s.cues[0] in lines]


def _by_words(said: Said, speakers: list[str]) -> dict[str, str]:
    """Less the sentences that two people say."""
    found = defaultdict(set)
    for (_, sentence), speaker in zip(said, speakers, strict=True):
        found[sentence.text].add(speaker)
    return {text: min(names) for text, names in found.items() if len(names) == 1}


def _links(story: Story, said: Mapping[int, Said]) -> tuple[Link, ...]:
    def beat(number: int, line: int, quote: str, summary: str, importance: int) -> Beat:
        """What is only seen goes with the nearest words."""
        _, sentence = min(
            said[number],
            key=lambda pair: (
                abs(pair[0] - line),
                not (quote in pair[1].text or pair[1].text in quote),
            ),
        )
        place = episode_name(number), sentence.id, sentence.cues[0]
        return Beat(*place, sentence.text, summary, importance)

    return tuple(
        Link(
            beat(memo.episode, memo.quote.line, memo.quote.text, memo.text, memo.importance),
            beat(number, quote.line, quote.text, "", memo.importance),
            "clue",
            memo.text,
        )
        for memo, pay_off in story.set_ups(len(story.episodes) + 1)
        for number, quote in ([pay_off] if pay_off else [])
        if said[memo.episode] and said[number]
    )
