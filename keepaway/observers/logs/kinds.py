"""What kind of log a file is, and which others belong with it."""

import codecs
import re
from pathlib import Path

from keepaway.checks import InputError
from keepaway.observers.logs.lines import Lines, LogFile, quoted

KINDS = ("rcg", "rcl", "kwy", "lsf")

_ENDING = re.compile(rf"(.*)\.({'|'.join(KINDS)})(\.gz)?", re.IGNORECASE | re.DOTALL)
_OPENINGS = {
    "rcg": re.compile(r'ULG\d$|JSON$|\[\s*(\{\s*"(version|type|server_param)".*)?$'),
    "rcl": re.compile(r"\d+(,\d+)?\s+(Recv |Send |\(|CYCLE_TIMES)"),
    "kwy": re.compile(r"#\s*Keepers:|(\d+\s+){4}\w$"),
    "lsf": re.compile(
        r"\(\s*(init|reconnect|see|sense_body|hear|\w+_param|player_type|move|dash|turn|kick)\b"
    ),
}
_TEXT_ONLY = "only the text versions 4 to 6 and JSON can be read, so convert it with librcsc's rcgverconv"


def named_kind(path: Path) -> str | None:
    found = _ENDING.fullmatch(path.name)
    return found[2].lower() if found else None


def kind_of(path: Path) -> str:
    """A file is known by its first line, with which a log's ending must agree."""
    opening, named = LogFile(path).opening(), named_kind(path)
    if opening[:3] == b"ULG" and opening[3:4] in (b"\2", b"\3"):
        raise InputError(f"{path} is a binary .rcg of version {opening[3]}; {_TEXT_ONLY}")
    if named == "rcg" and opening[:2] in (b"\0\1", b"\0\2", b"\0\3"):
        raise InputError(f"{path} is a binary .rcg of version 1; {_TEXT_ONLY}")
    if opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"{path} is UTF-16 text, and logs are UTF-8; save it as that")
    lines = next(iter(LogFile(path)), None)
    if lines is None:
        raise InputError(f"{path} is empty" + ", but for blanks or NUL bytes" * bool(opening))
    kind = next((kind for kind, pattern in _OPENINGS.items() if pattern.match(lines[0])), None)
    if not kind and named and _may_be_trimmed(named, lines):
        return named
    if kind and named in (kind, None):
        return kind
    found = f"line {lines.numbers[0]} is {quoted(lines[0])}"
    if kind:
        raise InputError(f"{path} is named as an .{named}, but is an .{kind}: {found}")
    wanted = f"an .{named} log" if named else "a trace or a log (.rcg, .rcl, .kwy or .lsf)"
    raise InputError(f"{path} is not {wanted}: {found}")


def _may_be_trimmed(kind: str, lines: Lines) -> bool:
    """Whether a log that needs no header goes on as one after an odd start."""
    if kind == "kwy":
        return lines[0].startswith("#")
    return kind != "rcg" and any(_OPENINGS[kind].match(lines[line]) for line in range(min(len(lines), 5)))


def logs_of_game(path: Path) -> list[Path]:
    """The logs that have one's name but for ending and case, its own included. The most alike come first."""
    own = _ENDING.fullmatch(path.name)
    if not own or not path.parent.is_dir():
        return []
    names = filter(None, (_ENDING.fullmatch(other.name) for other in path.parent.iterdir()))
    alike = [name for name in names if name[1].casefold() == own[1].casefold()]
    alike.sort(key=lambda name: (name[1] != own[1], bool(name[3]) != bool(own[3]), name[0]))
    return [path.with_name(name[0]) for name in alike]


def beside(path: Path, kind: str) -> Path | None:
    return next((log for log in logs_of_game(path) if named_kind(log) == kind), None)
