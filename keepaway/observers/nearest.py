"""The game of the simulator's that comes nearest to the one in a log."""

from typing import Any

from keepaway.envs.options import check_options
from keepaway.observers.schema import Header
from keepaway.observers.steps import acting_params, team_sizes_in
from keepaway.sim.params import DEFAULTS
from keepaway.sim.task import SIDES


def options_of_log(header: Header, vision: str) -> dict[str, Any]:
    """The log's teams, region and parameters, with the scripts to play."""
    region = [header.server_params.get(name, DEFAULTS[name]) for name in SIDES]
    given = {"task": "{}v{}".format(*team_sizes_in(header)), "region": region}
    given |= {"vision": vision, "keepers": "hand"}
    usual = check_options(given, agents=False).server_values()
    # A trainer, with which a log may have been made, has no part in an environment.
    stated = acting_params(header) | {"coach": usual["coach"], "keepaway": usual["keepaway"]}
    params = {name: value for name, value in stated.items() if value != usual[name]}
    return check_options(given | {"params": params}, agents=False).as_json()
