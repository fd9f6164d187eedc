"""What a policy written in Python must have."""

import hashlib
import inspect
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from keepaway import checks
from keepaway.checks import InputError
from keepaway.policies.files import PolicyFile

MACRO, SKILLS, COMMANDS = range(3)
# The actions by name, with their level. Kicks are macro actions that also come in a deft style.
LEVELS = {"macro": MACRO, "kicks": MACRO, "skills": SKILLS, "commands": COMMANDS}
VIEWS = ("features", "belief", "see", "qsr")
FEATURES, BELIEF, SEE, QSR = range(len(VIEWS))
DECIDING_PERSON = "<MacroControls>"
PEOPLE = (DECIDING_PERSON, "<CommandControls>")  # As policies are named.
LEARNED = "learned"  # The built-in policy that is a file.
FILE_FORMS = ("my_file.npz", "my_file.pl", "my_file.py:Name")


@dataclass(frozen=True)
class UserPolicy:
    """A user's object, checked. It is named by its place in a file, or else by its class."""

    name: str
    observations: str
    actions: str
    file: PolicyFile | None = field(repr=False, compare=False)
    player: Any = field(repr=False)
    learned_digest: str | None = None  # Of the file that `player` is a part of, if it was learned.

    @cached_property
    def remembers(self) -> bool:
        return callable(getattr(self.player, "reset", None))

    @cached_property
    def takes_rows(self) -> bool:
        return "rows" in inspect.signature(self.player.act).parameters

    def act(self, obs: Any, mask: Any, rng: Any, rows: Any) -> Any:
        if self.file:
            self.file.enter()
        return self.player.act(obs, mask, rng, **({"rows": rows} if self.takes_rows else {}))

    def reset(self, rows: Any) -> None:
        if self.file:
            self.file.enter()
        self.player.reset(rows)

    @property
    def digest(self) -> str | None:
        """Code can be identified only if it is in a file."""
        if self.file is None:
            return self.learned_digest
        return hashlib.sha256((self.name.rpartition(":")[2] + self.file.digest).encode()).hexdigest()[:16]


def names_a_learned_policy(text: str) -> bool:
    return text == LEARNED or text.lower().endswith(".npz") or names_a_rule_file(text)


def names_a_rule_file(text: str) -> bool:
    return text.lower().endswith(".pl")


def names_a_file(text: str) -> bool:
    return text.endswith(".py") or text.rpartition(":")[0].endswith(".py")


def user_policy(given: object) -> UserPolicy:
    """Check an object, a class to make one from, or the text `my_file.py:Name` for either."""
    if not isinstance(given, str):
        return _checked(f"<{(given if isinstance(given, type) else type(given)).__name__}>", None, given)
    if given.endswith(".py"):
        raise InputError(f"name the policy's class too, as in {given}:Name")
    path, _, name = given.rpartition(":")
    file = PolicyFile(Path(path).expanduser())
    if not hasattr(file.module, name):
        found = [key for key, value in vars(file.module).items() if hasattr(value, "act")]
        raise InputError(f"{path} defines no {name!r}; its policies are: {', '.join(found) or 'none'}")
    return _checked(given, file, getattr(file.module, name))


def _checked(name: str, file: PolicyFile | None, given: Any) -> UserPolicy:
    if not callable(getattr(given, "act", None)):
        raise InputError(f"{name} is not a policy: it needs a method act(obs, mask, rng)")
    if isinstance(given, type):
        _check_call(f"{name} must be made without arguments, or given as an object", given)
    player = given() if isinstance(given, type) else given
    for attribute, choices in (("observations", VIEWS), ("actions", LEVELS)):
        if not hasattr(player, attribute):
            raise InputError(f"{name} needs an attribute `{attribute}`, one of {', '.join(choices)}")
        checks.choice(f"`{attribute}` of {name}:", getattr(player, attribute), choices)
    policy = UserPolicy(name, player.observations, player.actions, file, player)
    rule = f"the act of {name} must take obs, mask, rng and, if it likes, rows"
    _check_call(rule, player.act, "obs", "mask", "rng", **({"rows": 0} if policy.takes_rows else {}))
    return policy


def _check_call(rule: str, function: Any, *arguments: object, **named: object) -> None:
    try:
        inspect.signature(function).bind(*arguments, **named)
    except TypeError as error:
        raise InputError(f"{rule}: {error}") from None
