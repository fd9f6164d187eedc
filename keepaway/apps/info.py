"""Describe a trace, a log or a policy."""

from collections import Counter
from os import PathLike
from typing import Any

import numpy as np

from keepaway.apps.estimates import estimate
from keepaway.observers.loading import Source, read_trace
from keepaway.policies.interface import names_a_learned_policy
from keepaway.policies.learned.reading import read_policy
from keepaway.sim.endings import ENDING_NAMES, KEEPAWAY_ENDINGS
from keepaway.sim.task import KEEPAWAY, SIDES

_CONTENTS = {"states": "ball_x", "commands": "_command", "decisions": "_decision"}
_CONTENTS |= {"beliefs": "_believes_ball_x", "percepts": "_senses_ball_distance"}


def info(source: Source, *, rcl: str | PathLike[str] | None = None) -> dict[str, Any]:
    """What `keepaway info --json` prints. See docs/traces.md."""
    if names_a_learned_policy(str(source)):
        return read_policy(str(source)).report()
    trace = read_trace(source, rcl)
    header, lengths = trace.header, trace.lengths
    mean, ci95 = estimate(lengths) if len(lengths) else (None, None)
    region = [header.server_params.get(side) for side in SIDES]
    usual_ends = {ENDING_NAMES[code]: 0 for code in KEEPAWAY_ENDINGS if header.game == KEEPAWAY}
    report = {
        "source": header.source,
        "game": header.game,
        "episodes": len(lengths),
        "unfinished": len(trace.unfinished),
        "frames": trace.frame_count,
        "cycles": int(lengths.sum()),
        "mean_length": mean,
        "ci95": ci95,
        "ends": usual_ends | Counter(trace.endings.tolist()),
        "teams": [*header.teams],
        "score": None if header.score is None else [*header.score],
        "players": [*header.players],
        "region": region if header.game == KEEPAWAY and None not in region else None,
        "holds": [
            kind for kind, end in _CONTENTS.items() if any(name.endswith(end) for name in trace.columns)
        ],
    }
    if header.source == "simulation":
        report |= {"seeds": trace.seeds, "options": header.options, "policy_hashes": header.policy_hashes}
    if header.source == "simulation" and header.game != KEEPAWAY and trace.frame_count:
        columns = [f"{side}_{kind}" for kind in ("score", "penalties") for side in ("left", "right")]
        frames = trace.frames(["episode", *columns])
        lasts = frames.stack(columns)[np.diff(frames["episode"], append=-1) != 0]
        goals, penalties = lasts.sum(axis=0).reshape(2, 2).tolist()
        report |= {"score": lasts[-1, :2].tolist(), "goals": goals, "shoot_out_goals": penalties}
    missing = {"why_no_commands": header.why_no_commands} if header.why_no_commands else {}
    return (
        report
        | header.counts
        | missing
        | {"notes": [*header.notes], "format": header.format, "version": header.version}
    )
