"""The reward's measure of a translation, from 0 to 1: COMET models, or else chrF."""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from typing import Protocol

import msgspec
from sacrebleu.metrics.chrf import CHRF

from subtroupe.errors import SubtroupeError
from subtroupe.subtitles.scoring.new_words import NewWord

Translations = Sequence[tuple[NewWord, str]]


class Estimator(Protocol):
    def quality(self, translations: Translations) -> list[float]: ...

    def estimate(self, translations: Translations) -> list[float]:
        """Without the reference if it can, so that the reference itself can be measured."""


class Chrf:
    def quality(self, translations: Translations) -> list[float]:
        chrf = CHRF()
        return [chrf.sentence_score(text, [i.translation]).score / 100 for i, text in translations]

    estimate = quality


class Comet:
    def __init__(self, worker: "subprocess.Popen[bytes]") -> None:
        self._worker = worker
        self.estimate([])  # Returns once the models are loaded.

    def quality(self, translations: Translations) -> list[float]:
        return self._ask(translations, unreferenced=False)

    def estimate(self, translations: Translations) -> list[float]:
        return self._ask(translations, unreferenced=True)

    def _ask(self, translations: Translations, *, unreferenced: bool) -> list[float]:
        assert self._worker.stdin and self._worker.stdout
        samples = [{"src": i.text, "mt": text, "ref": i.translation} for i, text in translations]
        try:
            self._worker.stdin.write(msgspec.json.encode([samples, unreferenced]) + b"\n")
            self._worker.stdin.flush()
            by_model = msgspec.json.decode(self._worker.stdout.readline(), type=list[list[float]])
        except (BrokenPipeError, msgspec.DecodeError):
            raise SubtroupeError("COMET has stopped; its own message is above") from None
        return [min(max(fmean(scores), 0), 1) for scores in zip(*by_model, strict=True)]


@contextmanager
def estimator_for(comet: Sequence[str], python: Path | None) -> Iterator[Estimator]:
    """COMET needs older libraries than TRL does, so it runs in another Python."""
    if not comet:
        yield Chrf()
        return
    command = [str(python), str(Path(__file__).with_name("comet_worker.py")), *comet]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as worker:
        try:
            yield Comet(worker)
        finally:
            worker.kill()
