"""A small dictionary in wiktextract's shape. Its entries are model-written."""

import json

import subtroupe


def sense(gloss, *tags, examples=(), **more):
    return {"glosses": [gloss], "tags": list(tags), "examples": list(examples)} | more


def entry(word, *senses, pos="verb", language="en", **more):
    return {"word": word, "lang_code": language, "pos": pos, "senses": list(senses)} | more


YEET = "To throw something with great force."
ENTRIES = [
    entry(
        "yeet",
        sense(YEET, "slang", "neologism", examples=[{"text": "He yeeted the lamp over the rail."}]),
        forms=[{"form": "yote", "tags": ["past"]}],
        translations=[{"word": "pfeffern", "lang_code": "de"}],
    ),
    entry("rizz", sense("Skill in charming a partner.", "slang"), pos="noun"),
    entry("ghost", sense("A spirit of the dead."), pos="noun"),
    entry("ghost", sense("To stop answering someone's messages.", "slang")),
    entry("doomscroll", sense("To keep reading bad news on a phone.", "Internet")),
    entry("pull someone's leg", sense("To tease by telling a lie.", "idiomatic")),
    entry("go", sense("To move away.")),
    entry("mouse", sense("A small rodent."), pos="noun"),
    entry("meese", sense("plural of moose", form_of=[{"word": "moose"}]), pos="noun"),
    entry("moose", sense("A large deer of the north."), pos="noun"),
    entry("Gift", sense("poison"), pos="noun", language="de"),
    entry("gift", sense("A present."), pos="noun"),
    {"title": "yeets", "redirect": "yeet"},
]


def as_jsonl(entries=ENTRIES):
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in entries)


def build(folder, entries=ENTRIES, name="words.jsonl", **options):
    (folder / name).write_bytes(
        (entries if isinstance(entries, str) else as_jsonl(entries)).encode()
    )
    return subtroupe.build_dictionary(folder / name, **{"dense": False} | options)[0]
