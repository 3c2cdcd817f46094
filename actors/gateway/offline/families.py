"""How each family of translation models is told which languages to work in."""

import json
import re
from pathlib import Path
from typing import NamedTuple

import langcodes

from subtroupe.errors import BadInput
from subtroupe.subtitles.languages import base_language, language_name

_T5_TARGETS = ("de", "fr", "ro")
# Where NLLB names the standard variety of a language that BCP 47 names as a whole.
_NLLB_VARIETIES = {
    "ar": "arb", "az": "azj", "fa": "pes", "fil": "tgl", "lv": "lvs", "mn": "khk", "ms": "zsm",
    "ne": "npi", "no": "nob", "sq": "als", "sw": "swh", "uz": "uzn",
}  # fmt: skip


class Direction(NamedTuple):
    """What goes before the source's text and tokens, and before the translation's tokens."""

    text_prefix: str = ""
    source_prefix: tuple[str, ...] = ()
    target_prefix: tuple[str, ...] = ()


class Family:
    """A model is known by its files and vocabulary, since a folder may have any name."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._vocabulary = _read_vocabulary(folder)

    def direction(self, source: str, target: str) -> Direction | None:
        """None if the model does not translate this pair."""
        if "eng_Latn" in self._vocabulary:
            tokens = _nllb_token(source), _nllb_token(target)
            known = self._vocabulary.issuperset(tokens)
            return Direction("", tokens[:1], tokens[1:]) if known else None
        if "<2en>" in self._vocabulary:
            token = self._first_known("<2{}>", target)
            return Direction(f"{token} ") if token else None
        if (self._folder / "source.spm").exists():
            return self._opus_direction(source, target)
        return t5_direction(source, target)

    def _opus_direction(self, source: str, target: str) -> Direction | None:
        pair = self._opus_pair()
        token = self._first_known(">>{}<<", target)
        if pair and not _may_be(pair[0], source):
            return None
        if any(re.fullmatch(">>.+<<", word) for word in self._vocabulary):
            return Direction("", (token,)) if token else None
        if pair is None:
            raise BadInput(
                f"cannot tell which languages {self._folder} translates: keep its "
                "tokenizer_config.json, or name the folder as in opus-mt-en-de"
            )
        return Direction() if _may_be(pair[1], target) else None

    def _opus_pair(self) -> tuple[str, str] | None:
        settings = self._folder / "tokenizer_config.json"
        stated = json.loads(settings.read_bytes()) if settings.exists() else {}
        if stated.get("source_lang") and stated.get("target_lang"):
            return stated["source_lang"], stated["target_lang"]
        named = re.search(r"opus-mt-(?:tc-\w+-)?(\w+)-([A-Za-z]+)", self._folder.name)
        return (named[1], named[2]) if named else None

    def _first_known(self, pattern: str, tag: str) -> str | None:
        language = langcodes.get(tag).maximize()
        base, three = base_language(tag), language.to_alpha3().replace("zho", "cmn")
        codes = [tag.replace("-", "_"), f"{base}_{language.script}", f"{three}_{language.script}"]
        codes += [base, three, _NLLB_VARIETIES.get(base, three)]
        return next(filter(self._vocabulary.__contains__, map(pattern.format, codes)), None)


def t5_direction(source: str, target: str) -> Direction | None:
    if base_language(source) != "en" or base_language(target) not in _T5_TARGETS:
        return None
    return Direction(f"translate English to {language_name(base_language(target))}: ")


def unsupported_pair(model: str, source: str, target: str) -> BadInput:
    return BadInput(
        f"{model} cannot translate {language_name(source)} into {language_name(target)}: set "
        "ANTHROPIC_API_KEY and use --model anthropic, or name a server (--model ollama:NAME, or "
        "openai:NAME with --base-url) or a CTranslate2 model such as Opus-MT, NLLB or MADLAD "
        "(--model offline:NAME)"
    )


def _nllb_token(tag: str) -> str:
    language = langcodes.get(tag).maximize()
    code = _NLLB_VARIETIES.get(base_language(tag)) or language.to_alpha3()
    return f"{code}_{'Hang' if language.script == 'Kore' else language.script}"


def _may_be(stated: str, tag: str) -> bool:
    """Opus-MT also names whole groups of languages, as in "mul" or "ROMANCE"; those pass."""
    code = langcodes.standardize_tag(stated) if langcodes.tag_is_valid(stated) else stated
    return len(base_language(code)) != 2 or base_language(code) == base_language(tag)


def _read_vocabulary(folder: Path) -> frozenset[str]:
    for path in sorted(folder.glob("s*_vocabulary.*")):
        text = path.read_text("utf-8")
        return frozenset(json.loads(text) if path.suffix == ".json" else text.split("\n"))
    raise BadInput(f"{folder} has no vocabulary file, so it is not a CTranslate2 translation model")
