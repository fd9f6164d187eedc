"""A policy of rules as the Prolog file that a person reads and edits, and one of cases in a few lines."""

import textwrap
from typing import Any

import numpy as np

from keepaway.checks import printable
from keepaway.learning.reactive.words import in_words
from keepaway.logic.writing import clause_text
from keepaway.policies.learned.parts import Indices
from keepaway.policies.learned.reactive.policy import Reactive
from keepaway.policies.learned.reactive.rules import Rules

_INDENT, _WIDTH = "\n    ", 100


def facts_about(policy: Reactive, coverage: Indices) -> dict[str, Any]:
    pupil: Any = policy.pupil
    if isinstance(pupil, Rules):
        return {
            "rules": [
                {
                    "prolog": clause_text(rule, _INDENT),
                    "words": in_words(rule, pupil.file.boundaries),
                    "fires": fires,
                    "agrees": agrees,
                }
                for rule, (fires, agrees) in zip(pupil.file.rules, coverage.tolist(), strict=True)
            ]
        }
    from keepaway.learning.reactive.classes import class_names, in_order
    from keepaway.learning.reactive.weighing import GROUPS  # It imports scikit-learn.

    columns, weights, actions = (pupil.arrays[name] for name in ("columns", "weights", "actions"))
    shares = {
        name: float(weights[np.isin(columns, own)].sum() / (weights.sum() or 1))
        for name, own in GROUPS.items()
    }
    names = class_names(actions[:, 0].astype(np.intp), actions[:, 1:].astype(float), True)
    return {
        "weights": {
            name: shares[name] for name in sorted(shares, key=lambda name: -shares[name]) if shares[name]
        },
        "cases": {name: int((names == name).sum()) for name in in_order(names)},
    }


def listing(policy: Reactive, facts: dict[str, Any], data: list[str], scenes: int) -> str:
    source = f"{scenes:,} scenes of {', '.join(data)}"
    if not isinstance(pupil := policy.pupil, Rules):
        lines = [printable(f"Cases from {source}"), "", "What makes two scenes alike:"]
        lines += [f"  {share:4.0%}  {name}" for name, share in facts["weights"].items()]
        return "\n".join(
            [*lines, "", "Prototypes:", *(f"  {n:4}  {name}" for name, n in facts["cases"].items())]
        )
    about = "The first rule that fires gives the action. If none does, the closest is used."
    if unfired := scenes - sum(rule["fires"] for rule in facts["rules"]):
        about += f" That is so in {unfired / scenes:.1%} of the scenes." if scenes else ""
    lines = [*_comment(about + f" The counts are over {source}." * bool(scenes)), *pupil.file.directives()]
    for rule in facts["rules"]:
        agreement = f", and the teacher did so in {rule['agrees'] / max(1, rule['fires']):.1%}" * bool(
            rule["fires"]
        )
        counts = [f"% It decides {rule['fires']:,} scenes{agreement}."] * bool(scenes)
        lines += ["", *_comment(rule["words"]), *counts, rule["prolog"]]
    background = [clause_text(clause, _INDENT) for clause in pupil.file.background]
    return "\n".join([*lines, *["", "% Background", *background] * bool(background)])


def _comment(text: str) -> list[str]:
    return textwrap.wrap(
        printable(text), _WIDTH, initial_indent="% ", subsequent_indent="% ", break_on_hyphens=False
    )
