"""The commands `imitate` and `score`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from keepaway.apps.compare import check_plot_format
from keepaway.apps.files import check_writable
from keepaway.cli import arguments as flags
from keepaway.cli import output
from keepaway.cli.info import policy_lines

_MOST_COLUMNS = 8  # Of confusions. More are in the plot and the JSON.
_METHODS = (
    "forest, tree, boosted, svm, bayes, bayes-net, knn-neighbourhood, knn-hamming, knn-euclidean, network, "
    "network-pca, rules, descriptive or cases."
)


def imitate_command(
    context: Context,
    data: flags.Data,
    out: Annotated[
        Path,
        Option("--output", "-o", help="The policy's file: an .npz, or for rules a .pl.", metavar="POLICY"),
    ],
    game: Annotated[str | None, flags.flag("keepaway or soccer.", "the data's own", "NAME")] = None,
    team: flags.Team = None,
    players: flags.Players = None,
    episodes: flags.Span = None,
    per_player: Annotated[bool, Option("--per-player", help="Learn each player apart.")] = False,
    level: Annotated[
        str | None,
        flags.how("command, or decision for only hold or pass.", "command; for rules, decision if any"),
    ] = None,
    method: Annotated[str | None, flags.how(_METHODS, "forest")] = None,
    representation: Annotated[
        str | None, flags.how("egocentric, qsr, qsr-search or metric.", "the method's own")
    ] = None,
    parameters: Annotated[
        str | None, flags.how("anchors, fixed or simulated.", "anchors, or fixed for people")
    ] = None,
    history: Annotated[
        int | None, flags.how("States in a row of qsr or metric, or in reach of a rule.", "1", "N")
    ] = None,
    time: Annotated[str | None, flags.how("Of the history: simulation or collapsed.", "simulation")] = None,
    calculi: Annotated[
        str | None, flags.how("Of qsr, such as 'sectors=8 rings=1,3,9 qtc=off'.", "all", "SETTINGS")
    ] = None,
    beliefs: Annotated[
        str | None, flags.how("For a log: logged states, rebuilt beliefs, or the best in play.", "best")
    ] = None,
    background: Annotated[
        Path | None, flags.how("For rules: a Prolog file with your own predicates and modes.", "none", "FILE")
    ] = None,
    settings: flags.Settings = None,
    seed: flags.Seed = None,
    overwrite: flags.Overwrite = False,
    json: flags.Json = False,
) -> None:
    """Learn a policy that plays like the players in traces or logs."""
    from keepaway.apps.imitate import imitate  # It imports pyarrow.

    with output.stages() as progress:
        clone = imitate(*data, output=out, progress=progress, **flags.given(context, "data", "out", "json"))
    if json:
        output.print_json(clone.report() | {"seconds": clone.seconds})
    else:
        output.print_lines(
            [("Wrote", f"{out}, learned in {clone.seconds:.1f} s"), *policy_lines(clone.report())]
        )


def score_command(
    context: Context,
    policy: Annotated[
        str, Argument(help="An .npz or .pl, a built-in name, or file.py:Name.", metavar="POLICY")
    ],
    data: flags.Data,
    team: flags.Team = None,
    players: flags.Players = None,
    episodes: flags.Span = None,
    beliefs: Annotated[
        str | None, flags.flag("For a log: logged states or rebuilt beliefs.", "logged", "NAME")
    ] = None,
    classes: Annotated[
        str | None, flags.flag("kinds of command, or qualitative, such as turn_left.", "kinds", "NAME")
    ] = None,
    folds: Annotated[
        int | None, Option(help="Cross-validate: learn the clone anew N times.", metavar="N")
    ] = None,
    seed: flags.Seed = None,
    plot: Annotated[
        Path | None, Option(help="Draw the confusions as a .png, .pdf or .svg.", metavar="FILE")
    ] = None,
    json: flags.Json = False,
) -> None:
    """Measure how well a policy predicts what the players in traces or logs did."""
    from keepaway.apps.score import score  # It imports scikit-learn.

    if plot:
        check_writable(plot)
        check_plot_format(plot)
    with output.stages() as progress:
        result = score(
            policy, *data, progress=progress, **flags.given(context, "policy", "data", "plot", "json")
        )
    if plot:
        result.save_plot(plot)
    report = result.report()
    if json:
        output.print_json(report)
        return
    episodes_scored = f"{report['episodes']:,} episodes" + f", held out in {folds} folds" * bool(folds)
    source = {"logged": "the logged states", "pictures": "pictures"}.get(
        report["beliefs"], f"{report['beliefs']} beliefs"
    )
    confused = report["per_class"] if len(report["per_class"]) <= _MOST_COLUMNS else ()
    output.print_lines(
        [
            ("Policy", report["policy"]),
            ("Players", ", ".join(report["players"])),
            (
                "Data",
                f"{report['examples']:,} {report['level']}s in {episodes_scored}, from {source}",
            ),
            *(
                (label, f"{report[key]:.3f}")
                for label, key in (("Accuracy", "accuracy"), ("Macro F1", "macro_f1"), ("MCC", "mcc"))
            ),
        ]
    )
    print()
    output.print_table(
        ["Teacher", "Count", "Precision", "Recall", "F1", *(f"As {name}" for name in confused)],
        (
            [
                name,
                f"{row['count']:,}",
                *(f"{row[key]:.3f}" for key in ("precision", "recall", "f1")),
                *(f"{n:,}" for n in counts[: len(confused)]),
            ]
            for (name, row), counts in zip(report["per_class"].items(), report["confusion"], strict=True)
        ),
    )
