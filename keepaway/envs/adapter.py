"""What every kind of environment offers beside its library's own methods. See docs/environment.md."""

import copy
from typing import Any, Self

import numpy as np
from gymnasium import spaces

from keepaway.envs.base_options import check_max_cycles
from keepaway.envs.display import RENDER_MODES
from keepaway.envs.session import Session, Snapshot
from keepaway.render.scene import CYCLES_PER_SECOND
from keepaway.sim.task import KEEPAWAY


def metadata(game: str = KEEPAWAY, **more: Any) -> dict[str, Any]:
    return {"name": f"{game}_v0", "render_modes": [*RENDER_MODES], "render_fps": CYCLES_PER_SECOND, **more}


class Adapter:
    """Multiply an observation, an action or a state by its `_scales` to get metres, degrees and power."""

    def __init__(self, session: Session, joined: bool = False) -> None:
        """`joined` tells that an observation or action holds those of all the agents, end to end."""
        self._session, self.options, self.render_mode = session, session.options, session.display.mode
        self.metadata = getattr(type(self), "metadata", {}) | metadata(session.options.game)
        layout, agents = session.layout, session.agents
        owners = [f"{agent}_" for agent in agents] if joined and len(agents) > 1 else [""]
        self.feature_names = tuple(owner + name for owner in owners for name in layout.feature_names)
        self.feature_scales = np.tile(layout.feature_scales, len(owners))
        self.action_names = tuple(owner + name for owner in owners for name in layout.action_names)
        self.action_scales = np.tile(layout.action_scales, len(owners))
        self.state_names = session.state_names
        self.state_scales = session.state_scales.astype(np.float32)
        self.state_space = spaces.Box(-1.0, 1.0, self.state_scales.shape, np.float32)

    @property
    def max_cycles(self) -> int:
        return int(self._session.batch.setup.max_cycles)

    @max_cycles.setter
    def max_cycles(self, cycles: int) -> None:
        self._session.batch.setup.max_cycles = check_max_cycles(cycles)

    def get_state(self) -> Snapshot:
        """Keep the present moment, chance and beliefs included, for `set_state` to return to."""
        return self._session.snapshot()

    def set_state(self, state: Snapshot) -> None:
        self._session.restore(state)

    def __copy__(self) -> Self:
        """Two environments that shared one game would be of no use."""
        return copy.deepcopy(self)

    def _frames(self) -> list[Any]:
        """A picture of each world in `rgb_array` mode. A window is drawn by `reset` and `step` themselves."""
        session = self._session
        if session.display.mode != "rgb_array":
            return [None] * session.size
        session.check_started()
        return [session.display.frame(session.games, world) for world in range(session.size)]
