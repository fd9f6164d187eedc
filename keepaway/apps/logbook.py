"""The files of a training run: the best policy, the checkpoint, the plot and TensorBoard's logs."""

from importlib import import_module
from os import PathLike
from os.path import relpath
from pathlib import Path
from typing import Any

from keepaway.apps.coaching import Coach
from keepaway.apps.compare import check_plot_format
from keepaway.apps.planning import Plan
from keepaway.apps.saving import free_destination, policy_destination, write_whole
from keepaway.checks import InputError, needs_extra
from keepaway.learning.training.curve import save_curve
from keepaway.observers.writers.drafts import check_free
from keepaway.policies.interface import names_a_learned_policy
from keepaway.policies.learned.packing import Shelf
from keepaway.policies.learned.storage import digest_of, from_bytes, read_bytes, to_bytes

Place = str | PathLike[str] | None


class Logbook:
    """Every place is checked at once, and each file is replaced whole."""

    def __init__(self, output: Place, plot: Place, tensorboard: Place, overwrite: bool, resume: bool) -> None:
        self._keeps_others, overwrite = not overwrite, overwrite or resume
        self.output = None if output is None else policy_destination(output, overwrite)
        self.checkpoint = self.output and free_destination(self.output.with_suffix(".checkpoint"), overwrite)
        plot = self.output and self.output.with_suffix(".png") if plot is None else plot
        self.plot = None if plot is None else free_destination(plot, overwrite)
        if self.plot:
            check_plot_format(self.plot)
        self._overwrite = overwrite
        self._on_disk = ""  # The digest of the policy in the output.
        self._board: Any = None
        self._board_folder = None if tensorboard is None else Path(tensorboard).expanduser()
        if self._board_folder:
            if self._board_folder.is_file():
                raise InputError(f"TensorBoard's logs need a folder, and {self._board_folder} is a file")
            with needs_extra("train"):
                self._summaries = import_module("tensorboard.summary")

    def read_checkpoint(self) -> Shelf:
        if not (self.output and self.checkpoint):
            raise InputError("give the output, beside which the checkpoint is")
        shelf = from_bytes(read_bytes(self.checkpoint))
        shelf.choice("kind", ("checkpoint",))
        if self.plot and self._keeps_others and self._plot_name() != shelf.plain("plot"):
            check_free(self.plot, overwrite=False)
        if self.output.exists():
            self._on_disk = digest_of(read_bytes(self.output))
            check_free(self.output, not self._keeps_others or self._on_disk in shelf.texts("policies"))
        return shelf

    def open(self, plan: Plan) -> None:
        options = plan.course.options
        for name in filter(names_a_learned_policy, (*plan.start.names, *options.policies)):
            if self.output and Path(name).expanduser().resolve() == self.output.resolve():
                raise InputError(f"{name} plays in this training, and would be lost: name another output")
        if self._board_folder:
            self._board_folder.mkdir(parents=True, exist_ok=True)
            # A full path, so that no name is taken for an address in the cloud.
            self._board = self._summaries.Writer(str(self._board_folder.resolve()))

    def enter(self, coach: Coach) -> None:
        """After each evaluation."""
        if self.output and self.checkpoint:
            about: dict[str, Any] = {
                "kind": "checkpoint",
                "plot": self._plot_name(),
                "policies": [coach.best.digest, self._on_disk],  # A kill can come between the two files.
                "plan": coach.plan.as_json(),
                "budget": dict([coach.budget]),
            }
            write_whole(self.checkpoint, to_bytes(about | coach.pack()), self._overwrite)
            if coach.best.digest != self._on_disk:
                write_whole(self.output, coach.best.content, self._overwrite)
            self._on_disk, self._overwrite = coach.best.digest, True
        if self._board:
            point = coach.curve[-1]
            lengths = {
                "policy": point.mean,
                "practice": point.practice_length,
                "teacher": coach.baseline[1].mean,
            }
            figures = {
                f"{coach.plan.course.measure.key}/{name}": value
                for name, value in lengths.items()
                if value is not None
            }
            for name, value in (figures | coach.learner.notes).items():
                self._board.add_scalar(name, value, point.steps)
            self._board.flush()

    def _plot_name(self) -> str | None:
        """From the policy's folder, which may be moved."""
        return relpath(self.plot, self.output.parent) if self.plot and self.output else None

    def close(self, coach: Coach) -> None:
        if self._board:
            self._board.close()
        if self.plot and coach.curve:
            (name, length), course = coach.baseline, coach.plan.course
            title = f"{course.team.title()} by {coach.plan.method}, {course.options.describe()}"
            save_curve(
                self.plot,
                coach.curve,
                coach.budget.unit,
                coach.kept,
                (Path(name).name, length.mean),
                title,
                course.measure,
            )
