"""A trace's own format, as a copy of another trace or of a log."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from keepaway.observers.store import TraceWriter, numbered_parts
from keepaway.observers.writers.drafts import draft_folder
from keepaway.observers.writers.excerpt import Excerpt


def write_parts(excerpt: Excerpt, folder: Path, overwrite: bool) -> None:
    """Unlike part of a recording, part of a copy is worth nothing. So an old trace stays until the end."""
    header = excerpt.header if excerpt.is_whole else replace(excerpt.header, counts={})
    with closing(TraceWriter(folder, header, overwrite)) as target, draft_folder(folder, folder) as draft:
        with closing(TraceWriter(draft, header, overwrite=False)) as writer:
            for frames in excerpt.batches() if len(excerpt.labels) else [excerpt.trace.frames()]:
                writer.write(frames.table)
        target.adopt([*numbered_parts(draft).values()])
