"""Findings as lines of text."""

from collections.abc import Iterator, Sequence
from textwrap import wrap

from keepaway.learning.explaining.findings import Portrait, Situation
from keepaway.learning.explaining.outline import Fork, Leaf, Outline
from keepaway.learning.explaining.wording import feature_in_words, percent, terms_in

TOP_FEATURES = 5
_WIDTH = 100


def portrait_lines(portraits: Sequence[Portrait]) -> list[str]:
    return [*(line for each in portraits for line in _portrait(each)), "", *wrap(key(portraits), _WIDTH)]


def key(portraits: Sequence[Portrait]) -> str:
    terms = terms_in("\n".join(line for each in portraits for line in _portrait(each)))
    return " ".join(["A leaf is as pure as the share of its rows in which the clone makes its move.", *terms])


def heading(portrait: Portrait, situation: Situation) -> str:
    share = f"{percent(situation.share)} of the cycles" if situation.share else "never met"
    return f"{titled(portrait, situation.name)}: {share}"


def titled(portrait: Portrait, subject: str) -> str:
    return f"{portrait.player}, {subject}" if portrait.player else subject.capitalize()


def provenance(tree: Outline) -> tuple[str, str]:
    """What a tree is, and how far it can be trusted."""
    what = "The top of the clone's own tree." if tree.is_own else "A stand-in tree, fitted to its choices."
    if tree.agreement is None or tree.baseline is None:
        return what, "There are too few rows to check it."
    rows = f"{tree.judged:,} {'' if tree.is_own else 'held-out '}row{'s' * (tree.judged > 1)}"
    alone = f"the commonest move alone gets {percent(tree.baseline)}"
    return what, f"It agrees with the clone on {percent(tree.agreement)} of {rows}; {alone}."


def merit_sum(taste: dict[str, float]) -> list[str]:
    """A term for each weight."""
    named = {merit: feature_in_words(f"receiver_{merit}") for merit in taste}
    terms = (f"{taste[merit]:+.3g} x {words} ({unit})" for merit, (words, unit) in named.items())
    return [term.replace("receiver", "mate") for term in terms]


def leaf_figures(leaf: Leaf) -> str:
    return "no rows" if leaf.purity is None else f"{percent(leaf.share)} of rows, {percent(leaf.purity)} pure"


def _portrait(portrait: Portrait) -> Iterator[str]:
    for situation in portrait.situations:
        yield from ("", heading(portrait, situation))
        if situation.tree:
            yield from (f"  {sentence}" for sentence in provenance(situation.tree))
            yield from _branches(situation.tree.root, "    ")
        if situation.features:
            yield "  Features that matter, by the choices that change when one is shuffled:"
            yield from (_tallied(each.changed, each.words) for each in situation.features[:TOP_FEATURES])
    yield from ("", titled(portrait, "moves") + ", by how often it makes them")
    yield from (_tallied(share, move) for move, share in portrait.moves.items())
    if portrait.taste:
        yield from ("", titled(portrait, "a mate's merit") + " is the sum of")
        yield from (f"    {term}" for term in merit_sum(portrait.taste))
    if portrait.places:
        yield from (
            "",
            titled(portrait, "places") + ", by the moves that aim at them, in metres from the centre",
        )
        yield from (
            _tallied(each.share, f"{each.name} at x {each.x:g}, y {each.y:g}") for each in portrait.places
        )


def _tallied(share: float, words: str) -> str:
    return f"{percent(share):>8}  {words}"


def _branches(node: Fork | Leaf, indent: str) -> Iterator[str]:
    if isinstance(node, Leaf):
        yield from _branch("always", node, indent)
        return
    word = "if"
    while isinstance(node, Fork):
        yield from _branch(f"{word} {node.test}", node.yes, indent)
        node, word = node.no, "else if"
    yield from _branch("else", node, indent)


def _branch(condition: str, node: Fork | Leaf, indent: str) -> Iterator[str]:
    if isinstance(node, Leaf):
        yield f"{indent}{condition}: {node.move}  [{leaf_figures(node)}]"
    else:
        yield f"{indent}{condition}:"
        yield from _branches(node, indent + "    ")
