"""Small hand-made games."""

from keepaway.rcss import Match

QUIET = {"coach": True, "player_rand": 0, "ball_rand": 0, "kick_rand": 0}
ONLY_DEFAULT_TYPE = [{}]


def scene(ball=(0, 30), params=None, specs=None, seed=0, mode="play_on", **players):
    """A game without noise or referee. Objects are (x, y), (x, y, vx, vy) or (x, y, vx, vy, body)."""
    match = Match(
        QUIET | (params or {}), {name: {} for name in players} | (specs or {}), ONLY_DEFAULT_TYPE, seed
    )
    fields = ("x", "y", "vx", "vy", "body")
    poses = {name: dict(zip(fields, pose, strict=False)) for name, pose in players.items()}
    match.set_state({"mode": mode, "ball": dict(zip(fields, ball, strict=False)), "players": poses})
    return match


def sent(match, player, kind):
    return [text for text in match.messages(player) if text.startswith(f"({kind} ")]
