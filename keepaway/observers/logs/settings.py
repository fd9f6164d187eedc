"""The parameters that a log states."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from keepaway.rcss.parsing import is_number
from keepaway.rcss.sexp import Expression

RECORDS = ("server_param", "player_param", "player_type")


@dataclass
class Settings:
    server_params: dict[str, Any] = field(default_factory=dict)
    player_params: dict[str, Any] = field(default_factory=dict)
    player_types: list[dict[str, Any]] = field(default_factory=list)

    def add(self, record: str, values: dict[str, Any]) -> None:
        values = {name: _plain(value) for name, value in values.items()}
        if record == "player_type":
            self.player_types.append(values)
        else:
            (self.server_params if record == "server_param" else self.player_params).update(values)

    def add_expression(self, record: Expression) -> None:
        """Protocol 7 lists values with no names, and those are left out."""
        values = {}
        for pair in record[1:]:
            match pair:
                case [str(name), *words] if isinstance(pair, list):
                    values[name] = _value(" ".join(map(str, words)))
        self.add(str(record[0]), values)


def _plain(value: object) -> Any:
    """A switch becomes 0 or 1, as in the server's text, and what is no finite number becomes text."""
    if isinstance(value, int | float) and abs(value) < 1e300:
        return int(value) if isinstance(value, bool) else value
    return str(value)


def _value(text: str) -> Any:
    with suppress(ValueError):
        return int(text)
    return float(text) if is_number(text) else text.strip('"')
