"""Series, season and episode, from the names that media servers and fansub groups give."""

import re
from collections.abc import Container
from pathlib import Path
from typing import NamedTuple

from subtroupe.subtitles.file_names import outside_subtitle_folder

_NUMBER = r"(?P<episode>\d{1,4})(?P<half>\.\d(?!\d))?(?:v\d)?"
_SEASON_WORD = r"(?:season|series|staffel|saison|temporada|stagione|seizoen|сезон|s)"
# From the surest. The title is what stands before the match.
_NUMBERINGS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<![^\W_]){_SEASON_WORD}[ ._]?(?P<season>\d{{1,4}})[ ._,x-]*e(?:p(?:isode)?)?[ ._]?"
        r"(?P<episode>\d{1,4})(?!\d)",
        r"(?<![^\W_])(?P<season>\d{1,2})x(?!26[45])(?P<episode>\d{2,3})(?!\d)",
        r"(?<!\d)(?P<date>(?:19|20)\d\d[ ._-][01]\d[ ._-][0-3]\d)(?!\d)",
        r"(?<![^\W_])(?:e|(?:ep|episode|folge|épisode|episodio)[ ._-]*)(?P<episode>\d{1,4})"
        r"(?:v\d)?(?![^\W_])",
        r"第?(?P<episode>\d{1,4})[话話集화]",
        rf"[ _]-[ _]#?(?!(?:19|20)\d\d){_NUMBER}(?![^\W_])",
        r"\[(?P<episode>\d{2,3})(?P<half>\.\d)?(?:v\d)?(?: ?end)?\]",
    )
]
# A bare number is an episode's only where a folder, a group's tag or a leading zero says so.
_BARE_NUMBER = re.compile(r"(?:^|[ ._#-])(?P<episode>\d{1,3})(?:v\d)?(?![^\W_])")
_SEASON_IN_TITLE = re.compile(
    rf"(?:^|[ ._-]+)(?:{_SEASON_WORD}[ ._-]?(\d{{1,4}})|(\d+)(?:st|nd|rd|th) season)(?![^\W_]).*",
    re.IGNORECASE,
)
_GROUP = re.compile(r"\[[^\]]*\][ _]*(?=.)")
_TAGS = re.compile(r"\[[^\]]*\]|\{[^}]*\}|\((?:\d{3,4}p|BD|DVD|WEB)[^)]*\)", re.IGNORECASE)
_RELEASE = re.compile(
    r"[ ._(-](?:\d{3,4}[pi]|blu-?ray|[bh]drip|web-?(?:dl|rip)|dvdrip|hdtv|[xh]\.?26[45])"
    r"(?![^\W_]).*",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(.+)[ ._]\(?((?:19|20)\d\d)\)?(?![^\W_]).*")
_QUALIFIER = re.compile(r" \([^()]+\)$")
_NO_TITLE = frozenset(
    ("captions", "film", "main", "movie", "sub", "subs", "subtitle", "subtitles", "track", "video")
)


class Place(NamedTuple):
    series: str
    episode: str  # S01E02, a date, or the title of a film, which is a series of one.


def place_of(stem: str, folder: Path, numbered_titles: Container[str] = ()) -> Place:
    """`numbered_titles` are those of the files beside it: with "Show 09", "Show 10" is no film."""
    folder = outside_subtitle_folder(folder.absolute())
    if folder.name == stem:  # A release, or a film, in a folder of its own.
        folder = outside_subtitle_folder(folder.parent)
        if not _numbering(stem):
            return _film(stem)
    show, folder_season = _show_of(folder)
    bare = _bare_number(stem)
    is_series = (
        folder_season is not None
        or _GROUP.match(stem)
        or numbered_title(stem) is not None
        or (bare and stem[: bare.start()] in numbered_titles)
    )
    numbered = _numbering(stem) or (bare if is_series else None)
    if not numbered:
        if folder_season is not None:
            return Place(show, f"S{folder_season:02} {stem}")
        return _film(folder.name if stem.lower() in _NO_TITLE and folder.name else stem)
    title, title_season = _split_season(_title(stem[: numbered.start()]))
    # A folder often adds what tells two shows apart, as in The Office (US).
    if not title or _folded(_QUALIFIER.sub("", show)) == _folded(title):
        title = show or stem
    parts = numbered.groupdict()
    if parts.get("date"):
        return Place(title, re.sub(r"\D", "-", parts["date"]))
    seasons = (parts.get("season"), title_season, folder_season, 1)
    season = next(int(season) for season in seasons if season is not None)
    episode = int(parts["episode"])
    if numbered.re is _BARE_NUMBER and episode // 100 == folder_season:
        episode %= 100
    return Place(title, f"S{season:02}E{episode:02}{parts.get('half') or ''}")


def numbered_title(stem: str) -> str | None:
    """What stands before the number in a name such as "Show 07"."""
    found = _bare_number(stem)
    is_padded = found and len(found["episode"]) > 1 and found["episode"][0] == "0"
    return stem[: found.start()] if found and is_padded and "(" not in stem[found.end() :] else None


def _numbering(stem: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.search(stem) for pattern in _NUMBERINGS)), None)


def _bare_number(stem: str) -> re.Match[str] | None:
    """The last that has a leading zero, or else the first: a title may have numbers too."""
    blanked = _RELEASE.sub("", _TAGS.sub(lambda tag: " " * len(tag[0]), stem))
    found = list(_BARE_NUMBER.finditer(blanked))
    padded = [number for number in found if re.match(r"0\d", number["episode"])]
    return padded[-1] if padded else found[0] if found else None


def _show_of(folder: Path) -> tuple[str, int | None]:
    is_specials = folder.name.lower() in ("specials", "special")
    title, season = ("", 0) if is_specials else _split_season(_title(folder.name))
    return title or _title(folder.parent.name), season


def _split_season(title: str) -> tuple[str, int | None]:
    found = _SEASON_IN_TITLE.search(title)
    return (title[: found.start()], int(found[1] or found[2])) if found else (title, None)


def _film(stem: str) -> Place:
    title = _title(stem) or stem
    dated = _YEAR.fullmatch(title)
    return Place(f"{dated[1].strip(' -')} ({dated[2]})" if dated else title, stem)


def _title(text: str) -> str:
    group = _GROUP.match(text)
    text = text[group.end() :] if group else text
    # Some groups put the title in brackets too.
    untagged = _TAGS.sub(" ", text).strip(" ._-[") or text.strip("[").partition("]")[0]
    return re.sub(r"[._\s]+", " ", _RELEASE.sub("", untagged)).strip(" -([")


def _folded(title: str) -> str:
    return re.sub(r"[\W_]", "", title).casefold()
