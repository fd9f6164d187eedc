"""A trace's own format, as a copy of another trace or of a log."""

from pathlib import Path

from keepaway.observers.store import TraceWriter, numbered_parts
from keepaway.observers.writers.drafts import draft_folder
from keepaway.observers.writers.excerpt import Excerpt


def write_parts(excerpt: Excerpt, folder: Path, overwrite: bool) -> None:
    """Unlike part of a recording, part of a copy is worth nothing. So an old trace stays until the end."""
    # The outer writer only checks the folder, and holds its lock.
    with TraceWriter(folder, excerpt.header, overwrite), draft_folder(folder, folder) as draft:
        with TraceWriter(draft, excerpt.header, overwrite=False) as writer:
            for frames in excerpt.batches() if len(excerpt.labels) else [excerpt.trace.frames()]:
                writer.write(frames.table)
        for part in numbered_parts(folder).values():
            part.unlink()
        # From the last, so that a trace whose move is interrupted tells that parts are missing.
        for part in reversed(numbered_parts(draft).values()):
            part.replace(folder / part.name)
    (folder / ".lock").touch()  # A writer that wrote no part itself takes it away.
