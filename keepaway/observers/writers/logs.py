"""The server's logs as files. Those of one name in one folder are read as one game."""

from pathlib import Path

from keepaway.checks import InputError
from keepaway.observers.logs.kinds import logs_of_game, named_kind
from keepaway.observers.writers.clock import stretches
from keepaway.observers.writers.drafts import is_gzipped, new_files
from keepaway.observers.writers.excerpt import Excerpt
from keepaway.observers.writers.kwy import episode_list
from keepaway.observers.writers.pieces import as_bytes
from keepaway.observers.writers.rcg import GameLogText
from keepaway.observers.writers.rcl import CommandLogText, has_commands
from keepaway.sim.task import SOCCER


def _name_parts(log: Path) -> tuple[str, str, str]:
    """The game's name, the ending as it is spelled, and any ending of gzip's."""
    ending, packing = (log.with_suffix("").suffix, log.suffix) if is_gzipped(log) else (log.suffix, "")
    return log.name.removesuffix(ending + packing), ending, packing


def game_files(excerpt: Excerpt, rcg: Path) -> list[Path]:
    """The .rcg, and the .rcl if there are commands."""
    game, ending, packing = _name_parts(rcg)
    rcl = rcg.with_name(game + (".RCL" if ending.isupper() else ".rcl") + packing)
    return [rcg, rcl] if has_commands(excerpt.trace) else [rcg]


def stale_commands(paths: list[Path]) -> list[Path]:
    """Each .rcl that would be read with new `game_files`. A .kwy would not, since the .rcg marks its ends."""
    return [
        log
        for log in logs_of_game(paths[0])
        if named_kind(log) == "rcl" and not any(own.exists() and own.samefile(log) for own in paths)
    ]


def write_game(excerpt: Excerpt, paths: list[Path], overwrite: bool) -> int:
    """Write the `game_files`, remove the `stale_commands`, and give the number of frames."""
    if excerpt.header.game == SOCCER and len(excerpt.labels) > 1:
        raise InputError(
            f"an .rcg holds one game of soccer: pick one of the {len(excerpt.labels):,} episodes"
        )
    logs: list[GameLogText | CommandLogText] = [GameLogText(excerpt)]
    logs += [CommandLogText(excerpt) for _ in paths[1:]]
    stale, frames = stale_commands(paths), 0
    if stale and not overwrite:
        raise InputError(
            f"{stale[0]} would be read together with the new {paths[0].name}; "
            "name another destination, or ask to overwrite, which removes it"
        )
    with new_files(paths, overwrite) as files:
        for log, file in zip(logs, files, strict=True):
            file.write(log.opening().encode())
        for stretch in stretches(excerpt, [name for log in logs for name in log.columns]):
            frames += len(stretch.frames)
            for log, file in zip(logs, files, strict=True):
                file.write(as_bytes(log.lines(stretch), len(stretch.frames)))
        for log, file in zip(logs, files, strict=True):
            file.write(log.closing().encode())
    for path in stale:
        path.unlink()
    return frames


def write_episode_list(excerpt: Excerpt, path: Path, overwrite: bool) -> None:
    with new_files([path], overwrite) as (file,):
        file.writelines(line.encode() for line in episode_list(excerpt))
