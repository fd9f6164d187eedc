import math

import numpy as np
import pytest

from keepaway import InputError
from keepaway.envs import keepaway_v0


def values(**options):
    return keepaway_v0.parallel_env(**options).options.server_values()


@pytest.mark.parametrize(("task", "side"), [("3v2", 20), ("4v3", 25), ("5v4", 30), ("11v11", 62.5)])
def test_the_region_grows_with_the_task(task, side):
    assert keepaway_v0.parallel_env(task=task).options.region == (side, side)


def test_params_override_the_preset_and_the_benchmarks_settings():
    assert (values()["min_dash_power"], values(preset="v15")["min_dash_power"]) == (0, -100)
    chosen = {"min_dash_power": -50, "visible_angle": 120, "keepaway_length": 30, "stamina_inc_max": 45}
    assert values(preset="v15", params=chosen).items() >= chosen.items()
    assert values(params={"server::ball_decay": 0.9})["ball_decay"] == 0.9


def test_numpy_values_mean_what_pythons_do():
    plain = {
        "region": [24, 18],
        "vision": "360",
        "keepers": ["agent"] * 3,
        "params": {"verbose": True, "hear_max": 2},
    }
    given = {"region": np.array([24, 18]), "vision": 360, "keepers": np.array(["agent"] * 3)}
    given["params"] = {"verbose": np.True_, "hear_max": np.float32(2)}
    assert keepaway_v0.parallel_env(**given).options == keepaway_v0.parallel_env(**plain).options


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"vission": "cone"}, "unknown option 'vission'; choose from task, region, starts"),
        ({"task": "40v2"}, "1 to 11 keepers"),
        ({"task": "3v0"}, "1 to 11 keepers"),
        ({"task": 3}, "such as 3v2"),
        ({"keepers": 40}, "team sizes go in task"),
        ({"keepers": "clever"}, "choose from hand, hold, random, agent"),
        ({"keepers": ["agent", "hand"]}, "give one policy or 3, not 2"),
        ({"keepers": "hand"}, "at least one player played by 'agent'"),
        ({"takers": "agent"}, "a taker needs skills or commands"),
        ({"observations": "see", "vision": "true"}, "nothing is sensed"),
        ({"actions": "moves"}, "choose from macro, kicks, skills, commands"),
        ({"overlay": "keeper_9"}, "choose from keeper_0"),
        ({"starts": "corner"}, "benchmark or random_corner"),
        ({"starts": {"keeper_3": (0, 0)}}, "choose from ball, keeper_0"),
        ({"starts": {"ball": (0, 0, 90)}}, "ball must start at x, y"),
        ({"starts": {"ball": (0, 11)}}, "starting y of ball must be a number from -10 to 10"),
        ({"starts": {"ball": (10, 0)}}, "on its edge"),
        ({"starts": {"taker_0": (math.nan, 0)}}, "not nan"),
        ({"region": 0}, "region's length must be a number from 5 to 105, not 0"),
        ({"region": (20, math.nan)}, "region's width must be a number from 5 to 68, not nan"),
        ({"region": "big"}, "one number of metres"),
        ({"region": 25, "params": {"keepaway_width": 30}}, "set only one"),
        ({"vision": "x-ray"}, "choose from 360, cone, cone_sync, true"),
        ({"preset": "v9"}, "choose from v19, v15"),
        ({"params": {"ball_decy": 1}}, "did you mean ball_decay"),
        ({"params": {"ball_decay": math.nan}}, "from 0.001 to 1, not nan"),
        ({"params": {"port": math.inf}}, "port must be a number"),
        ({"params": {"tackle_cycles": 1.5}}, "whole number"),
        ({"params": {"wind_none": 2}}, "true or false"),
        ({"params": {"minpower": 200}}, "must not exceed maxpower"),
        ({"params": {"use_offside": True}}, "keepaway is played with use_offside=false"),
        ({"params": {"synch_see_offset": 30}}, "can only be 0"),
        ({"params": [1]}, "must map parameter names"),
        ({"max_cycles": 0}, "from 1 to"),
        ({"render_mode": "x"}, "render_mode must be"),
    ],
)
def test_bad_options_get_one_line_with_the_cause(options, cause):
    with pytest.raises(InputError, match=cause) as error:
        keepaway_v0.parallel_env(**options)
    assert "\n" not in str(error.value)
