"""The roles of a team of any size, and where they stand for a kick-off. A goalie is player 0."""

from keepaway.jit import kernel
from keepaway.sim.state import LEFT

# Defenders, midfielders and forwards, for each number of outfield players.
_LINES = (
    *((0, 0, 0), (0, 1, 0), (1, 0, 1), (1, 0, 2), (2, 0, 2), (2, 1, 2)),
    *((2, 2, 2), (3, 2, 2), (3, 3, 2), (4, 3, 2), (4, 3, 3), (4, 4, 3)),
)
# Across the pitch, for each number in a line. The one nearest the middle comes last.
_ACROSS = ((), (0.0,), (-0.4, 0.4), (-0.75, 0.75, 0.0), (-1.0, 1.0, -0.33, 0.33))
_GOALIE = -1.0 + 0.0j


def roles(size: int, has_goalie: bool) -> list[complex]:
    lines = zip((-1.0, 0.0, 1.0), _LINES[size - has_goalie], strict=True)
    return [_GOALIE] * has_goalie + [complex(depth, y) for depth, count in lines for y in _ACROSS[count]]


def half_field_roles(size: int, has_goalie: bool, side: int) -> list[complex]:
    """Attackers are forwards and midfielders in turn, and the others all defenders."""
    count = size - has_goalie
    across = (min(1.0, count / 5) * (2 * place - count + 1) / max(1, count - 1) for place in range(count))
    return [_GOALIE] * has_goalie + [
        complex(1 - place % 2 if side == LEFT else -1, y) for place, y in enumerate(across)
    ]


@kernel
def kick_off_spot(role: complex, is_goalie: bool, kicks_off: bool) -> complex:
    """In the team's own coordinates."""
    if kicks_off:
        return -0.8 + 0.0j
    return -49.0 + 0.0j if is_goalie else complex(-20.0 + 10.0 * role.real, 24.0 * role.imag)
