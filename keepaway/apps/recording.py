"""The arguments `record`, `percepts` and `overwrite` of the commands that play."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import partial

from keepaway import checks
from keepaway.checks import InputError
from keepaway.envs.batch import Batch
from keepaway.envs.options import Options

Taping = Callable[[Batch], AbstractContextManager[object]]


@contextmanager
def recording(options: Options, record: object, percepts: object, overwrite: object) -> Iterator[Taping]:
    """Give a function that opens a block in which a batch is recorded, if that was asked for."""
    if record is None:
        if checks.switch("percepts", percepts) or checks.switch("overwrite", overwrite):
            raise InputError("percepts and overwrite are about a recording, so they need record")
        yield nullcontext
        return
    from keepaway.observers.recording import Recording  # It imports pyarrow.

    with closing(Recording(options, record, percepts, overwrite)) as opened:
        yield partial(opened.taping, by_number=True)
