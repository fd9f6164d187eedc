"""Writing learned policies."""

from os import PathLike
from pathlib import Path
from typing import Any

from keepaway import checks
from keepaway.apps.files import check_writable
from keepaway.checks import InputError
from keepaway.observers.writers.drafts import check_free, new_files
from keepaway.policies.learned.policy import Learned


def free_destination(given: str | PathLike[str], overwrite: object) -> Path:
    path = Path(given).expanduser()
    check_writable(path)
    check_free(path, checks.switch("overwrite", overwrite))
    return path


def policy_destination(given: object, overwrite: object, has_rules: bool = False) -> Path:
    endings = (".npz", ".pl")[: 1 + has_rules]
    if not isinstance(given, str | PathLike) or not str(given).lower().endswith(endings):
        raise InputError(f"a policy's file must end in {' or '.join(endings)}, and {str(given)!r} does not")
    return free_destination(given, overwrite)


def write_whole(path: Path, content: bytes, overwrite: bool) -> None:
    with new_files([path], overwrite) as (file,):
        file.write(content)


def save_policy(policy: Learned[Any], path: str | PathLike[str], overwrite: bool) -> None:
    write_whole(policy_destination(path, overwrite), policy.content, overwrite)
    policy.name = str(path)
