"""python -m ops.benchmarks.looking_up DATA/dictionary [--tuning]

How often the right entry is among the five that a translator gets. Headwords are halved by a hash:
the ranking was tuned on one half, and the other is reported. No example is indexed.
"""

import re
import tempfile
import time
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean, median
from typing import Annotated, NamedTuple

import typer

from subtroupe import build_dictionary, load_settings, open_dictionary
from subtroupe.actors.dictionary.entry import Entry, Register
from subtroupe.actors.dictionary.search import Dictionary
from subtroupe.events.digest import digest_text

_MOST_A_KIND = 1000
_DESCRIPTIONS = Path(__file__).with_name("descriptions.toml")
# Written apart from the search's own stemmer and word list, which would find only what they can.
_IRREGULAR = """be:was,were,been,is,are,am beat:beaten bite:bit,bitten blow:blew,blown
break:broke,broken bring:brought buy:bought catch:caught come:came dig:dug do:did,done
draw:drew,drawn drink:drank,drunk drive:drove,driven eat:ate,eaten fall:fell,fallen feed:fed
feel:felt fly:flew,flown foot:feet get:got,gotten give:gave,given go:went,gone goose:geese
hang:hung have:had,has hold:held keep:kept know:knew,known lay:laid lose:lost make:made man:men
mouse:mice pay:paid ride:rode,ridden ring:rang,rung run:ran see:saw,seen sell:sold send:sent
shake:shook,shaken shoot:shot sing:sang,sung sink:sank,sunk sit:sat sleep:slept spin:spun
steal:stole,stolen stick:stuck sting:stung swing:swung take:took,taken tear:tore,torn tell:told
throw:threw,thrown tooth:teeth wear:wore,worn wife:wives win:won woman:women write:wrote,written"""
_FORMS = {w: f.split(",") for w, f in (pair.split(":") for pair in _IRREGULAR.split())}


class Query(NamedTuple):
    kind: str
    text: str
    entry: Entry
    language: str = "en"


def _as_spelled(word: str, example: str) -> str | None:
    word = word.lower()
    roots = {word, word + word[-1], word.removesuffix("e"), re.sub("y$", "i", word), f"{word}k"}
    forms = [r + end for r in roots for end in ("s", "es", "ed", "ing", "in'", "in’", "er", "est")]
    forms += [word, f"{word}'s", f"{word}’s", f"{word}'d", *_FORMS.get(word, ())]
    pattern = "|".join(map(re.escape, sorted(forms, key=len, reverse=True)))
    found = re.search(rf"(?<![\w'’-])(?:{pattern})(?![\w-])", example, re.IGNORECASE)
    return found[0] if found else None


def _queries(entry: Entry, draw: Random) -> Iterator[Query]:
    if entry.language == "zh":
        yield Query("Chinese headword", entry.word, entry, "zh")
        return
    for sense in entry.senses:
        for example in sense.examples:
            if spelled := _as_spelled(entry.word, example.text):
                yield Query("Headword as its example has it", spelled, entry)
                if spelled.lower() != entry.word.lower():
                    yield Query("The inflected ones alone", spelled, entry)
                if sense.is_marked:
                    yield Query("Whole example of a slang sense", example.text, entry)
        if sense.is_marked and len(words := sense.gloss.split()) >= 6:
            kept = sorted(draw.sample(range(len(words)), len(words) // 2))
            yield Query("Half the words of a definition", " ".join(words[n] for n in kept), entry)
    if " " in entry.word:
        said = re.sub(r"\b(?:someone|one)'s", "her", entry.word)
        yield Query("Idiom inside a sentence", f"Well, you know, {said}, as they say.", entry)
    elif len(entry.word) > 5:
        place = draw.randrange(1, len(entry.word) - 1)
        yield Query("A letter left out", entry.word[:place] + entry.word[place + 1 :], entry)


def _all_queries(dictionary: Dictionary, *, tuning: bool) -> dict[str, list[Query]]:
    draw, by_kind = Random(0), defaultdict(list)
    described = {} if tuning else tomllib.loads(_DESCRIPTIONS.read_text("utf-8"))
    for volume in dictionary.volumes:
        for _, entry in volume.entries(volume.spans("")[0], Register.FORM):
            is_ours = (digest_text(entry.word.lower()) < "8") == tuning
            for query in _queries(entry, draw) if is_ours else ():
                by_kind[query.kind].append(query)
            for language, text in zip(
                ("English", "German"), described.get(f"{entry.word}, {entry.pos}", ()), strict=False
            ):
                by_kind[f"By meaning, in other {language} words"].append(Query("", text, entry))
    return {kind: draw.sample(some, min(len(some), _MOST_A_KIND)) for kind, some in by_kind.items()}


def _measured(dictionary: Dictionary, queries: list[Query]) -> str:
    found, seconds = [], []
    for query in queries:
        began = time.perf_counter()
        hits = dictionary.search(query.text, query.language)
        seconds.append(time.perf_counter() - began)
        found.append(query.entry in [hit.entry for hit in hits])
    return f"{fmean(found):.1%} ({median(seconds) * 1000:.1f} ms)"


def main(
    data: Path, tuning: bool = False, store: Annotated[Path | None, typer.Option()] = None
) -> None:
    english = [*data.glob("wiktionary-*/*.jsonl"), *data.glob("wiktionary-*/*.csv")]
    with tempfile.TemporaryDirectory() as scratch:
        settings = load_settings(store=store or scratch)
        began = time.monotonic()
        built = build_dictionary(english, language="en", dense=True, settings=settings)
        print(f"Embedded {sum(r.embedded for r in built):,} in {time.monotonic() - began:.0f} s")
        build_dictionary([*data.glob("cc-cedict/*.gz")], dense=False, settings=settings)
        print("| Query | Count | Lexical | With vectors |\n" + "|---" * 4 + "|")
        with (
            open_dictionary(dense=False, settings=settings) as lexical,
            open_dictionary(settings=settings) as both,
        ):
            for kind, queries in _all_queries(lexical, tuning=tuning).items():
                figures = " | ".join(_measured(each, queries) for each in (lexical, both))
                print(f"| {kind} | {len(queries):,} | {figures} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
