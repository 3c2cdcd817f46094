"""A dictionary's file as a stream of entries, whatever its name says."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from chardet import UniversalDetector
from xopen import xopen

from subtroupe.actors.dictionary.entry import Entry
from subtroupe.actors.dictionary.volume import Colophon
from subtroupe.errors import BadInput
from subtroupe.runners.dictionary import cedict
from subtroupe.runners.dictionary.wiktextract import read_wiktextract
from subtroupe.runners.dictionary.word_list import read_word_list

WIKTEXTRACT, CEDICT, WORD_LIST = "wiktextract", "CC-CEDICT", "CSV"
MOST_LINE_CHARS = 20_000_000
_READERS = {WIKTEXTRACT: read_wiktextract, CEDICT: cedict.read_cedict, WORD_LIST: read_word_list}
_SAMPLE_BYTES = 4_000_000
_SAMPLE_LINES = 100


def entries_in(
    path: Path, colophon: Colophon, language: str, on_share: Callable[[float], None]
) -> Iterator[Entry]:
    """Fills in the colophon as it reads."""
    try:
        with _unpacked(path) as (_, sample):
            detector = UniversalDetector(max_bytes=_SAMPLE_BYTES, prefer_superset=True)
            detector.feed(sample.read(_SAMPLE_BYTES).removesuffix(b"\x1a"))
        if not (encoding := detector.close()["encoding"]):
            raise BadInput("this is not a text file")
        with _unpacked(path) as (packed, stream):
            # What is ASCII for so long is UTF-8 further on, if it is anything.
            is_utf8 = encoding.lower() in ("ascii", "utf-8") or _is_ascii(path)
            text = io.TextIOWrapper(stream, "utf-8" if is_utf8 else encoding)
            lines = _lines(text)
            top, size = list(islice(lines, _SAMPLE_LINES)), path.stat().st_size
            if not top:
                raise BadInput("it is empty")
            colophon.kind = _kind(top)
            entries = _READERS[colophon.kind](chain(top, lines), colophon, language)
            for count, entry in enumerate(entries):
                if not count % 1000:
                    on_share(packed.tell() / size)
                yield entry
    except UnicodeDecodeError as error:
        raise BadInput(f"it is not all valid {error.encoding}; save it as UTF-8") from None
    except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise BadInput(f"it is damaged or cut short ({error}); fetch it again") from None


def _is_ascii(path: Path) -> bool:
    with _unpacked(path) as (_, stream):
        sample = stream.read(_SAMPLE_BYTES)
    return sample.isascii() and b"\0" not in sample


@contextmanager
def _unpacked(path: Path) -> Iterator[tuple[IO[bytes], Any]]:
    with ExitStack() as stack:
        packed = stack.enter_context(path.open("rb"))
        if not zipfile.is_zipfile(path):
            # With no name to go by, xopen goes by the content.
            nameless = stack.enter_context(open(packed.fileno(), "rb", closefd=False))
            yield nameless, stack.enter_context(xopen(nameless, "rb", threads=0))
            return
        archive = stack.enter_context(zipfile.ZipFile(packed))
        names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
        if "[Content_Types].xml" in names or "mimetype" in names:
            raise BadInput("this is a workbook or a document; save it as CSV")
        if len(names) != 1:
            raise BadInput(
                f"the archive holds {len(names)} files; unpack it, and name those to use"
            )
        yield packed, stack.enter_context(archive.open(names[0]))


def _lines(stream: IO[str]) -> Iterator[str]:
    while line := stream.readline(MOST_LINE_CHARS):
        if len(line) == MOST_LINE_CHARS:
            raise BadInput(f"a line has over {MOST_LINE_CHARS:,} characters")
        yield line.lstrip("\ufeff").rstrip("\x1a")


def _kind(top: Iterable[str]) -> str:
    first = next((line.strip() for line in top if line.strip() and not line.startswith("#")), "")
    return (
        WIKTEXTRACT if first[:1] == "{" else CEDICT if cedict.LINE.fullmatch(first) else WORD_LIST
    )
