"""A log's text, a megabyte of lines at a time."""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keepaway.checks import InputError
from keepaway.hints import from_the_start
from keepaway.jit import entry, kernel
from keepaway.rcss import sexp
from keepaway.rcss.sexp import Places, Scan, Text

MAX_LINE_BYTES = 1 << 20
CLOCK_GOES_BACK = "the clock goes back, so this is not one game"

_CHUNK_BYTES = 1 << 20
_NULS = re.compile(b"\0+")
_FEED, _RETURN, _SPACE = b"\n\r "


@dataclass(frozen=True)
class Lines:
    """Those that are not blank, without the space around them."""

    text: Text
    starts: Places
    ends: Places
    numbers: Places
    torn: NDArray[np.bool_]  # It may be partial, since it touches NUL bytes or is the last.

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, line: int) -> str:
        return self.text[self.starts[line] : self.ends[line]].tobytes().decode()

    def after(self, count: int) -> "Lines":
        return Lines(
            self.text, self.starts[count:], self.ends[count:], self.numbers[count:], self.torn[count:]
        )


class LogFile:
    """Iterating gives its `Lines`, whether it is gzipped or not.

    Attributes:
        notes: once it has been read, what was dropped.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._nuls, self._is_cut = 0, False
        self._dropped: dict[str, tuple[int, int]] = {}

    def __iter__(self) -> Iterator[Lines]:
        for lines, following in pairwise(chain(self._lines(), [None])):
            assert lines is not None
            # An editor adds a line break to a last line that was cut off.
            lines.torn[-1] |= following is None
            yield lines

    def _lines(self) -> Iterator[Lines]:
        number, after_nul = 1, False
        for chunk in self._chunks():
            # Any byte that is not UTF-8 is in a name or a player's words, where a mark can stand for it.
            text = np.frombuffer(
                chunk if chunk.isascii() else chunk.decode(errors="replace").encode(), np.uint8
            )
            found = np.empty((4, len(text) // 2 + 1), np.int64)
            count, number = _split(text, number, after_nul, found)
            starts, ends, numbers, torn = found[:, :count].copy()
            lines, after_nul = Lines(text, starts, ends, numbers, torn != 0), chunk.endswith(b"\0")
            for line in np.flatnonzero(ends - starts > MAX_LINE_BYTES):
                raise self.fault(lines, line, f"it is longer than {MAX_LINE_BYTES:,} bytes")
            if count:
                yield lines

    def scan(self, lines: Lines, starts: Places | None = None, ends: Places | None = None) -> Scan:
        """Read each line, or a part of each, as S-expressions."""
        scan = sexp.scan(
            lines.text, lines.starts if starts is None else starts, lines.ends if ends is None else ends
        )
        for line in np.flatnonzero(scan.faults == sexp.TOO_DEEP):
            raise self.fault(lines, line, sexp.FAULTS[sexp.TOO_DEEP])
        return scan

    def fault(self, lines: Lines, line: Any, cause: str) -> InputError:
        return InputError(f"{self.path}, line {lines.numbers[line]}: {cause}: {quoted(lines[line])}")

    def drop(self, lines: Lines, which: Any, reason: str) -> None:
        """Leave some lines out, and say so. One that is torn is dropped for that reason."""
        torn = lines.torn[which]
        for numbers, why in ((lines.numbers[which][torn], "cut off"), (lines.numbers[which][~torn], reason)):
            if len(numbers):
                count, first = self._dropped.get(why, (0, int(numbers[0])))
                self._dropped[why] = count + len(numbers), first

    def drop_if_torn(self, lines: Lines, line: Any, cause: str) -> None:
        """A line that cannot be read is a fault, unless it was only cut off."""
        if not lines.torn[line]:
            raise self.fault(lines, line, cause)
        self.drop(lines, [line], cause)

    @property
    def notes(self) -> list[str]:
        notes = [
            f"dropped line {first}, which is {why}"
            if count == 1
            else f"dropped {count:,} lines that are {why}, from line {first}"
            for why, (count, first) in self._dropped.items()
        ]
        notes += [f"dropped {self._nuls:,} NUL byte{'s' * (self._nuls > 1)}"] if self._nuls else []
        notes += ["its gzip stream is cut off, and was read up to there"] if self._is_cut else []
        return [f"{self.path.name}: {note}." for note in notes]

    def _chunks(self) -> Iterator[bytes]:
        """All but the last end with a line. Each run of NUL bytes is shortened to one."""
        rest = None
        for block in self._blocks():
            if b"\0" in block:
                self._nuls += block.count(0)
                block = _NULS.sub(b"\0", block)
            text = block.removeprefix(codecs.BOM_UTF8) if rest is None else rest + block
            # A return at the very end may be half of a line break.
            cut = max(text.rfind(b"\n"), text.rfind(b"\0"), text.rfind(b"\r", 0, -1)) + 1
            cut = len(text) if len(text) - cut > MAX_LINE_BYTES else cut
            rest = text[cut:]
            if cut:
                yield text[:cut]
        if rest:
            yield rest

    def _blocks(self) -> Iterator[bytes]:
        block = bytearray()
        try:
            with opened(self.path) as file:
                # `read` would lose what it had gathered on meeting the end of a stream that is cut off.
                while piece := file.read1(_CHUNK_BYTES):
                    block += piece
                    if len(block) >= _CHUNK_BYTES:
                        yield bytes(block)
                        block.clear()
        except EOFError:
            self._is_cut = True
        except (gzip.BadGzipFile, zlib.error) as error:
            raise InputError(f"{self.path} is a damaged gzip file: {error}") from None
        yield bytes(block)

    def opening(self) -> bytes:
        """Its first bytes, as they are."""
        return next(self._blocks())


def opened(path: Path) -> Any:
    """By its content, since browsers unpack a file and leave its name."""
    with path.open("rb") as file:
        is_gzip = file.read(2) == b"\x1f\x8b"
    return gzip.open(path) if is_gzip else path.open("rb")


def quoted(text: str) -> str:
    return ascii(text[:40]) + "..." * (len(text) > 40)


@entry
def _split(text: Any, number: int, torn: bool, found: Any) -> tuple[int, int]:
    """Fill the rows of `found` as `Lines` has them. Give their count, and the next line's number."""
    text, count, at = from_the_start(text), 0, 0
    while at < len(text):
        start = at
        while at < len(text) and (text[at] > _RETURN or not _is_break(text[at])):
            at += 1
        end, stop = at, text[at] if at < len(text) else 0
        while start < end and text[start] <= _SPACE:
            start += 1
        while start < end and text[end - 1] <= _SPACE:
            end -= 1
        if start < end:
            found[0, count], found[1, count], found[2, count], found[3, count] = (
                start,
                end,
                number,
                torn | (stop == 0),
            )
            count += 1
        at += 1
        torn = stop == 0
        number += stop == _FEED or (stop == _RETURN and (at == len(text) or text[at] != _FEED))
    return count, number


@kernel
def _is_break(byte: int) -> bool:
    return (byte == _FEED) | (byte == _RETURN) | (byte == 0)
