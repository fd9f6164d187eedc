"""Every kind of classifier that a policy's file can hold."""

from keepaway.policies.learned.classifiers.bayes import Bayes
from keepaway.policies.learned.classifiers.forest import Forest
from keepaway.policies.learned.classifiers.neighbours import Neighbours
from keepaway.policies.learned.classifiers.network import Network
from keepaway.policies.learned.classifiers.svm import SupportVectors
from keepaway.policies.learned.packing import Packed, Shelf
from keepaway.policies.learned.parts import Classifier, Columns

_TYPES: tuple[type[Classifier], ...] = (Forest, SupportVectors, Bayes, Neighbours, Network)
CLASSIFIERS: dict[str, type[Classifier]] = {each.kind: each for each in _TYPES}


def pack_classifier(classifier: Classifier) -> Packed:
    return {"kind": classifier.kind} | classifier.pack()


def unpack_classifier(shelf: Shelf, columns: Columns, classes: int) -> Classifier:
    return CLASSIFIERS[shelf.choice("kind", CLASSIFIERS)].unpack(shelf, columns, classes)
