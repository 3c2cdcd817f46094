"""python -m ops.benchmarks.formats FILE

Times reading and writing in each format, with the file's cues repeated up to two sizes.
"""

import tempfile
import time
from itertools import cycle
from pathlib import Path

import typer
from msgspec.structs import replace

from subtroupe.subtitles.conversion import convert
from subtroupe.subtitles.formats import srt
from subtroupe.subtitles.reading import FORMATS, parse, read_text
from subtroupe.subtitles.styled import Mark, Styled

SIZES = (7_000, 70_000)
_ITALIC = Mark("<i>", "</i>", "i")


def lengthened(path: Path, size: int) -> str:
    """Every fifth cue gets italics on a part of it, as markup costs more than plain text."""
    cues = []
    for number, cue in zip(range(1, size + 1), cycle(parse(read_text(path)).cues), strict=False):
        parts = [cue.content[:5].within((_ITALIC,) * (number % 5 == 0)), cue.content[5:]]
        times = {"start_ms": 3000 * number, "end_ms": 3000 * number + 2900}
        cues.append(replace(cue, number=number, content=Styled.join("", parts), **times))
    return srt.compose(cues, "en")


def seconds_to_rewrite(path: Path) -> float:
    """With other words in every cue, since an unchanged one is only copied."""
    began = time.perf_counter()
    document = parse(read_text(path))
    contents = {c.number: Styled(c.content.text[::-1], c.content.marks) for c in document.cues}
    path.with_suffix(".out").write_bytes(document.with_contents(contents).encode())
    return time.perf_counter() - began


def main(file: Path) -> None:
    print("| Format |", *(f"{size:,} cues |" for size in SIZES), "\n|---|---|---|")
    documents = [parse(lengthened(file, size)) for size in SIZES]
    texts = {name: [convert(d, name, "en")[0] for d in documents] for name in FORMATS}
    del documents
    with tempfile.TemporaryDirectory() as scratch:
        for name, sized in texts.items():
            times = []
            for text in sized:
                Path(scratch, name).write_bytes(text.encode())
                times.append(min(seconds_to_rewrite(Path(scratch, name)) for _ in range(3)))
            print(f"| {name} |", *(f"{seconds:.2f} s |" for seconds in times))


if __name__ == "__main__":
    typer.run(main)
