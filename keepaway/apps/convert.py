"""Write a trace or a log in another format."""

import os
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from keepaway import checks
from keepaway.apps.files import check_writable
from keepaway.apps.result import Progress
from keepaway.checks import InputError
from keepaway.observers.loading import Source, load_trace
from keepaway.observers.logs.kinds import logs_of_game, named_kind
from keepaway.observers.steps import Stepper
from keepaway.observers.writers.drafts import check_free
from keepaway.observers.writers.excerpt import UNFINISHED, Excerpt
from keepaway.observers.writers.logs import (
    game_files,
    stale_commands,
    write_episode_list,
    write_game,
)
from keepaway.observers.writers.parquet import write_parts
from keepaway.sim.task import KEEPAWAY

FORMATS = ("rcg", "kwy", "trace", "minari")

_FOREIGN_ENDING = re.compile(r"\.(?!parquet$|trace$)[a-z][a-z0-9]{0,7}", re.IGNORECASE)
_MONITOR_FRAMES = 65_536


@dataclass(frozen=True)
class Conversion:
    """What `convert` wrote. `conversion[name]` reads the fields of `report()`."""

    format: str
    written: list[str]
    dataset_id: str | None
    episodes: int  # The finished ones.
    frames: int  # An .rcg has none for an episode's final state.
    mean_length: float | None
    score: Sequence[int] | None
    teams: Sequence[str | None]
    notes: list[str]

    def report(self) -> dict[str, Any]:
        return asdict(self)

    def __getitem__(self, name: str) -> Any:
        return self.report()[name]


def convert(
    source: Source,
    destination: str | os.PathLike[str],
    *,
    rcl: str | os.PathLike[str] | None = None,
    to: str | None = None,
    episodes: str | slice | range | None = None,
    actions: str | None = None,
    observations: str | None = None,
    agents: Sequence[str] | str | None = None,
    by_agent: bool = False,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Conversion:
    """Write a trace or log as an .rcg and .rcl, a .kwy, a trace or a Minari dataset. See docs/convert.md.

    Args:
        rcl: as for `load_trace`.
        to: one of FORMATS. Left out, the destination's ending tells.
        episodes: "A:B" or a slice, of `trace.all_episodes`.
        actions, observations, agents: for Minari, as in `Episode.steps`.
        by_agent: for Minari, keep agents apart in Dict spaces.
        progress: is called with the episodes done and their total.
    """
    overwrite, by_agent = checks.switch("overwrite", overwrite), checks.switch("by_agent", by_agent)
    kind, path = _format_and_path(destination, to)
    dataset_id = None
    if kind == "minari":
        from keepaway.observers.writers import minari

        dataset_id, path = minari.locate(destination, path)
    elif by_agent or any(value is not None for value in (actions, observations, agents)):
        raise InputError(
            "actions, observations, agents and by_agent are about a dataset, so they need to='minari'"
        )

    excerpt = Excerpt(load_trace(source, rcl=rcl), episodes, progress)
    paths, frames = game_files(excerpt, path) if kind == "rcg" else [path], excerpt.frame_count
    stale = stale_commands(paths) if kind == "rcg" else []
    _check_spares([source, rcl], excerpt, [*paths, *stale], is_dataset=bool(dataset_id))
    for file in paths if kind in ("rcg", "kwy") else ():
        check_writable(file)
        check_free(file, overwrite)
    lengths, header, notes = (
        excerpt.lengths[excerpt.endings != UNFINISHED],
        excerpt.header,
        _notes(excerpt, kind),
    )
    if dataset_id:
        stepper = Stepper(excerpt.header, actions, observations, agents)
        written = minari.write_dataset(excerpt, stepper, by_agent, dataset_id, path, overwrite)
        if lost := len(lengths) - len(written):
            notes.append(f"Episodes whose commands are not all in the .rcl are left out: {lost:,}.")
        lengths, frames = np.array(written), sum(written) + len(written)
    elif kind == "rcg":
        frames = write_game(excerpt, paths, overwrite)
    elif kind == "kwy":
        write_episode_list(excerpt, path, overwrite)
    else:
        write_parts(excerpt, path, overwrite)

    return Conversion(
        format=kind,
        written=[*map(str, paths)],
        dataset_id=dataset_id,
        episodes=len(lengths),
        frames=frames,
        mean_length=float(lengths.mean()) if len(lengths) else None,
        score=header.score and [*header.score],
        teams=[*header.teams],
        notes=[
            *(f"Removed {file}, which was of another game." for file in stale),
            *notes,
        ],
    )


def _format_and_path(destination: object, to: object) -> tuple[str, Path]:
    if not isinstance(destination, str | os.PathLike) or not str(destination):
        raise InputError(f"the destination must be the name of a file or folder, not {destination!r}")
    path = Path(destination).expanduser()
    named, asked = named_kind(path), None if to is None else checks.choice("format", to, FORMATS)
    if named == "lsf":
        raise InputError("an .lsf can be read but not written; name an .rcg, a .kwy or a folder for a trace")
    if named == "rcl":
        raise InputError(f"an .rcl is written beside its .rcg, so name that in place of {path.name}")
    if named and asked not in (None, named):
        raise InputError(f"{path.name} is the name of an .{named}, and the format asked for is {asked}")
    if not named and asked in ("rcg", "kwy"):
        return asked, Path(f"{path}.{asked}")
    if not (named or asked or path.is_dir()) and _FOREIGN_ENDING.fullmatch(path.suffix):
        raise InputError(
            f"cannot convert to {path.suffix}: name an .rcg or a .kwy, with or without .gz, "
            "or a folder for a trace"
        )
    return named or asked or "trace", path


def _check_spares(
    sources: list[Source | None], excerpt: Excerpt, replaced: list[Path], is_dataset: bool
) -> None:
    """The source is all the files that are read together, and no flag lets any of them be replaced."""
    files = excerpt.files
    for source in sources:
        if isinstance(source, str | os.PathLike):
            path = Path(source).expanduser()
            files += [path, *logs_of_game(path)]
    own = {*files, *(part.parent for part in excerpt.files)}
    if is_dataset:  # Its folder is replaced with all that is in it.
        own |= {folder for file in files for folder in file.resolve().parents}
        replaced = [replaced[0] / "data"]
    for path in filter(Path.exists, replaced):
        if any(map(path.samefile, filter(Path.exists, own))):
            raise InputError(f"writing {replaced[0]} would harm the source, {path}; name another destination")


def _notes(excerpt: Excerpt, kind: str) -> list[str]:
    notes = []
    unfinished, cut_off = (int((excerpt.endings == ending).sum()) for ending in (UNFINISHED, "cut_off"))
    if unfinished and kind in ("kwy", "minari"):
        notes.append(f"Unfinished episodes are left out: {unfinished:,}.")
    if cut_off and kind == "kwy":
        notes.append(
            f"Episodes that were cut off have the letter c, which the server never writes: {cut_off:,}."
        )
    if kind == "rcg" and excerpt.header.game == KEEPAWAY and excerpt.lengths.sum() > _MONITOR_FRAMES:
        notes.append(
            f"rcssmonitor shows only the first {_MONITOR_FRAMES:,} frames; pick fewer episodes for it."
        )
    return notes
