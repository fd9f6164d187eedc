"""Users' Python files, imported as Python would run them: with the modules beside them in reach."""

import hashlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from keepaway.checks import InputError


class _Folders:
    """Two experiments may each have a `config.py`, so only one folder's modules are in reach at a time."""

    def __init__(self) -> None:
        self._current: Path | None = None
        self._before: set[str] = set()
        self._put_aside: dict[Path, dict[str, ModuleType]] = {}

    def enter(self, folder: Path) -> None:
        if folder == self._current:
            return
        if self._current:
            own = [name for name in sys.modules.keys() - self._before if self._is_own(name.partition(".")[0])]
            self._put_aside[self._current] = {name: sys.modules.pop(name) for name in own}
            if str(self._current) in sys.path:
                sys.path.remove(str(self._current))
        self._current, self._before = folder, set(sys.modules)
        sys.path.insert(0, str(folder))
        sys.modules.update(self._put_aside.pop(folder, {}))

    def _is_own(self, name: str) -> bool:
        module = sys.modules.get(name)
        place = next(iter(getattr(module, "__path__", ())), None) or getattr(module, "__file__", None)
        theirs = name in self._before or name.startswith(_PREFIX)
        return not theirs and place is not None and Path(place).parent == self._current


_PREFIX = "keepaway_policy_"
_folders = _Folders()


class PolicyFile:
    """It is imported when this is made or unpickled, so that its classes can be unpickled too."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"there is no file {path}")
        self._path = path.resolve()
        source = self._path.read_bytes()
        self.digest = hashlib.sha256(source).hexdigest()
        name = _PREFIX + hashlib.sha256(bytes(self._path)).hexdigest()[:16]
        self.enter()
        if getattr(sys.modules.get(name), "__digest__", None) != self.digest:
            spec: Any = importlib.util.spec_from_file_location(name, self._path)
            module = sys.modules[name] = importlib.util.module_from_spec(spec)
            # Not through the loader, whose cache can miss an edit made within the second.
            exec(compile(source, self._path, "exec"), vars(module))
            vars(module)["__digest__"] = self.digest
        self.module = sys.modules[name]

    def enter(self) -> None:
        """Call it before running the file's code, which may import as it goes."""
        _folders.enter(self._path.parent)

    def __reduce__(self) -> tuple[Any, ...]:
        return PolicyFile, (self._path,)
