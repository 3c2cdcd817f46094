"""python -m ops.benchmarks.breaking FOLDER

Breaks human subtitles anew, and lists each cue that runs over though some break would have fitted.
"""

import re
from pathlib import Path

import typer

from ops.benchmarks.human_pairs import subtitle_files
from subtroupe.subtitles.cutting import break_lines
from subtroupe.subtitles.norms import Norms, norms_for
from subtroupe.subtitles.reading import parse, read_text
from subtroupe.subtitles.styled import Styled


def misbroken(folder: Path) -> tuple[int, list[str]]:
    """How many cues can fit, and those of them that did not."""
    count, faults = 0, []
    for path, language in subtitle_files(folder):
        norms = norms_for(language)
        for cue in parse(read_text(path)).cues:
            text = (" " if norms.spaced else "").join(cue.content.text.split("\n"))
            text = re.sub(" +", " ", text).strip()
            if _can_fit(text, cue.content.text.split("\n"), norms):
                count += 1
                lines = [line.text for line in break_lines(Styled.plain(text), norms)]
                if not _fits(lines, norms):
                    faults.append(f"{path.name} {cue.number}: {' / '.join(lines)}")
    return count, faults


def _can_fit(text: str, as_given: list[str], norms: Norms) -> bool:
    """As its translator broke it, or at a space, or before any Chinese character."""
    places = [found.start() for found in re.finditer(r" |(?<=\w)[\u4e00-\u9fff]", text)]
    ways = [[text], as_given, *([text[:place], text[place:]] for place in places)]
    return any(_fits(lines, norms) for lines in ways)


def _fits(lines: list[str], norms: Norms) -> bool:
    return len(lines) <= 2 and all(norms.width(line.strip()) <= norms.line_chars for line in lines)


def main(folder: Path) -> None:
    count, faults = misbroken(folder)
    print(*faults, f"{len(faults)} of the {count:,} cues that can fit do not.", sep="\n")


if __name__ == "__main__":
    typer.run(main)
