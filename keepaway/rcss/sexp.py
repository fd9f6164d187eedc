"""S-expressions, the syntax of the server's messages and logs."""

import re
from collections.abc import Iterator

Expression = list["str | Expression"]

_TOKEN = re.compile(r'"[^"]*"|[()"]|[^\s()"\0]+')


def parse(text: str) -> Iterator[Expression]:
    """Yield each bracketed expression in turn. Quoted strings keep their quotes.

    Raises ValueError on reaching anything else, so those before it have been yielded.
    """
    open_lists: list[Expression] = []
    for token in _TOKEN.findall(text):
        if token == "(":
            open_lists.append([])
        elif not open_lists or token == '"':
            raise ValueError(f"unexpected {token!r}")
        elif token != ")":
            open_lists[-1].append(token)
        elif len(open_lists) == 1:
            yield open_lists.pop()
        else:
            closed = open_lists.pop()
            open_lists[-1].append(closed)
    if open_lists:
        raise ValueError("a bracket is not closed")
