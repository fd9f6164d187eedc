"""Rules from lessons: a decision list over numbers, or the thesis's rules over regions."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import partial
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from keepaway.learning.reactive.bias import Boundaries, coverage_of, modes_of
from keepaway.learning.reactive.boundaries import UNALIGNED, learned_boundaries
from keepaway.learning.reactive.classes import class_names, numbers_of
from keepaway.learning.reactive.lessons import Lessons
from keepaway.learning.reactive.study import LIST, Study
from keepaway.logic.conditions import Conditions
from keepaway.logic.coverage import Coverage
from keepaway.logic.covering import cover, needed
from keepaway.logic.decision_lists import ListLearner
from keepaway.logic.describing import describe
from keepaway.logic.heads import Kind, find_heads
from keepaway.logic.probes import probes_of
from keepaway.logic.prover import Bits, bits_of, troubles_of
from keepaway.logic.settings import Watch
from keepaway.logic.subsumption import without_subsumed
from keepaway.logic.terms import Clause, Term, Var, variables_in
from keepaway.logic.wording import written_out
from keepaway.policies.learned.parts import Indices
from keepaway.policies.learned.reactive.checking import MATE_NAMES
from keepaway.policies.learned.reactive.choices import KIND_NAMES, PASS
from keepaway.policies.learned.reactive.rule_file import RuleFile
from keepaway.policies.learned.reactive.rules import Rules
from keepaway.policies.learned.reactive.vocabulary import ALIGNED, KEYS
from keepaway.sim.commands import CATCH, DASH, KICK, TACKLE, TURN

_POWER, _DEGREES = 15.0, 10.0  # By which a teacher who follows no exact formula may be missed.
TOLERANCES = {DASH: (_POWER, _DEGREES), TURN: (_DEGREES,), KICK: (_POWER, _DEGREES)}
TOLERANCES |= dict.fromkeys((TACKLE, CATCH), (_DEGREES,))
MOST_EXAMPLES = 40_000
_COMMON_SHARE, _MOST_WEIGHT = 0.1, 5.0  # A rarer kind of action counts for more.
_SCENE = Var("S")


def induce_rules(lessons: Lessons, rows: Indices, study: Study, watch: Watch) -> RuleFile:
    rng, boundaries = np.random.default_rng(study.seed), ALIGNED
    rows, weights = _sample(lessons.kinds, rows, rng)
    if study.way != LIST:
        boundaries = boundaries_for(lessons, rows, study)
    coverage = coverage_of(lessons, rows, study, boundaries)
    if study.way == LIST:
        found = _decision_list(lessons, rows, weights, coverage, study, rng, watch)
    else:
        found = _class_by_class(lessons, rows, coverage, study, watch)
    watch.limits += troubles_of(coverage.prover.worker)
    rules = [Clause(("action", coverage.variables[0], action), body) for action, body in found]
    own = study.background
    file = RuleFile(
        [*map(_named, rules)],
        own.clauses,
        lessons.manner,
        lessons.setting.role,
        boundaries,
        frozenset(own.dynamic),
    )
    return file if study.way == LIST else _with_default(file, lessons, rows)


def _with_default(file: RuleFile, lessons: Lessons, rows: Indices) -> RuleFile:
    """Where no rule fires, the commonest action may be a better guess than the closest rule's."""
    choices = Rules(lessons.setting, str(file)).choose(lessons.scenes, rows) if file.rules else None
    left = rows if choices is None else rows[choices["miss"] > 0]
    if not len(left):
        return file
    labels, kinds = labelled(lessons, left, True)
    commonest = np.bincount(labels).argmax()
    if choices is not None:
        closest = choices[choices["miss"] > 0]
        true = class_names(lessons.kinds[left], lessons.numbers[left], True)
        if (class_names(closest["kind"], numbers_of(closest), True) == true).sum() >= (
            labels == commonest
        ).sum():
            return file
    default = Clause(
        ("action", _SCENE, _typical(kinds[commonest], lessons.numbers[left[labels == commonest]]))
    )
    return replace(file, rules=[*file.rules, default])


def _typical(kind: Kind, numbers: Any) -> Term:
    medians = np.median(numbers, axis=0)[: len(kind.tolerances)].round(1).tolist()
    return (kind.name, *medians) if medians else kind.name


def _named(rule: Clause) -> Clause:
    unnamed = [each for each in variables_in(*rule.body) if "#" in each.name]
    names: dict[Var, Term] = {
        each: Var(f"X{at + 1}") for at, each in enumerate(own for own in unnamed if own != rule.head[1])
    }
    return rule.renamed(names | {rule.head[1]: _SCENE})


def _sample(kinds: Indices, rows: Indices, rng: np.random.Generator) -> tuple[Indices, Any]:
    """Rare kinds are thinned out last. The weights make up for that."""
    counts = np.bincount(kinds[rows])[kinds[rows]]
    usual = min(1.0, MOST_EXAMPLES / len(rows))
    chances = np.clip(_COMMON_SHARE * MOST_EXAMPLES / counts, usual, 1.0)
    weights = np.clip(np.sqrt(_COMMON_SHARE * len(rows) / counts), 1.0, _MOST_WEIGHT) * usual / chances
    kept = rng.random(len(rows)) < chances
    return rows[kept], weights[kept]


def _kind(kind: int, numbers: Any) -> Kind:
    """`numbers` are those of its examples. A dash has a direction only if the teacher's have."""
    if kind == PASS:
        return Kind(("pass", MATE_NAMES[int(numbers[0, 0]) - 1]))
    tolerances = TOLERANCES.get(kind, ())
    return Kind(KIND_NAMES[kind], tolerances[:1] if kind == DASH and not numbers[:, 1].any() else tolerances)


def labelled(lessons: Lessons, rows: Indices, qualitative: bool) -> tuple[Indices, list[Kind]]:
    kinds, numbers = lessons.kinds[rows], lessons.numbers[rows]
    _, firsts, labels = np.unique(
        class_names(kinds, numbers, qualitative), return_index=True, return_inverse=True
    )
    return labels, [_kind(kinds[first], numbers[labels == label]) for label, first in enumerate(firsts)]


def _decision_list(
    lessons: Lessons, rows: Indices, weights: Any, coverage: Coverage, study: Study, rng: Any, watch: Watch
) -> list[tuple[Term, tuple[Term, ...]]]:
    labels, kinds = labelled(lessons, rows, False)
    probes = probes_of(coverage, modes_of(study), max(study.limits.i, study.history), watch)
    heads = find_heads(kinds, labels, lessons.numbers[rows], probes, rng)
    learner = ListLearner(heads, Conditions(probes, len(rows)), weights, study.limits.clauselength - 1, rng)
    return [*map(written_out, learner.learn(study.rules, watch))]


def boundaries_for(lessons: Lessons, rows: Indices, study: Study) -> Boundaries:
    if study.boundaries == "learned":
        return learned_boundaries(lessons.scenes, rows, labelled(lessons, rows, True)[0])
    return ALIGNED if study.boundaries == "aligned" else UNALIGNED


def bodies_by_class(
    coverage: Coverage, rows: Indices, classes: list[Bits], study: Study, watch: Watch
) -> Iterator[list[tuple[Term, ...]]]:
    """For each class, the bodies of its rules against all the others."""
    modes = modes_of(study)
    if study.way == "descriptive":
        found = describe(coverage, modes, classes, study.limits, watch)
        yield from ([rule.goals for rule in found if rule.label == label] for label in range(len(classes)))
        return
    shares, progress = np.zeros(len(classes)), watch.progress
    searches, everything = [], coverage.everything
    for label, own in enumerate(classes):
        (part := copy(watch)).progress = partial(shares.__setitem__, label)
        searches.append(
            cover(
                coverage, modes, lambda at: [KEYS * int(rows[at])], own, everything ^ own, study.limits, part
            )
        )
    # The classes take turns, so that each has its first rules if the time runs out.
    turns = []
    for turn in zip_longest(*searches):
        turns.append(turn)
        progress(float(shares.mean()))
    yield from ([rule.body for turn in turns if (rule := turn[label])] for label in range(len(classes)))


def _class_by_class(
    lessons: Lessons, rows: Indices, coverage: Coverage, study: Study, watch: Watch
) -> list[tuple[Term, tuple[Term, ...]]]:
    """A class stands for the median of its examples. The most compressive rules come first."""
    labels, kinds = labelled(lessons, rows, True)
    classes, ranked, head = (
        [bits_of(labels == label) for label in range(len(kinds))],
        [],
        ("", *coverage.variables),
    )
    actions = [_typical(kind, lessons.numbers[rows[labels == label]]) for label, kind in enumerate(kinds)]
    for action, positives, bodies in zip(
        actions, classes, bodies_by_class(coverage, rows, classes, study, watch), strict=True
    ):
        kept = [
            rule.body for rule in without_subsumed([Clause(head, body) for body in bodies[: study.rules]])
        ]
        covers = [coverage.of(body) for body in kept]
        places = needed([bits & positives for bits in covers]) if study.way == "progol" else range(len(kept))
        losses = (
            (covers[at] & ~positives).bit_count() + len(kept[at]) - (covers[at] & positives).bit_count()
            for at in places
        )
        ranked.append(
            sorted(
                zip(losses, [action] * len(places), (kept[at] for at in places), strict=True),
                key=lambda rule: rule[0],
            )
        )
    # Each class keeps its best rules, however little they compress.
    chosen = [rule for rule in chain.from_iterable(zip_longest(*ranked)) if rule][: study.rules]
    if not chosen:
        watch.note("No rule was accurate enough, so the commonest action is all there is: lower minacc.")
    return [(action, body) for _, action, body in sorted(chosen, key=lambda rule: rule[0])]
