"""How wide a view is, where a trace has no column for it."""

from keepaway.observers.schema import Header
from keepaway.records import zeros
from keepaway.sim.gaze import NORMAL, set_view
from keepaway.sim.params import Params
from keepaway.sim.state import Eyes


def normal_view_width(header: Header, visible_angle: float) -> float:
    """No simulated player changes it."""
    eyes, params = zeros(Eyes), zeros(Params)
    eyes.synchronous = header.options is not None and header.options["vision"] == "cone_sync"
    params.visible_angle = visible_angle
    set_view(params, eyes, NORMAL, False)
    return float(eyes.angle)
