"""Our server, sent what the real one was sent, answers as that did."""

import re

import pytest
from recordings import rows
from wires import served

NUMBER = re.compile(r"-?\d[\d.]*(?:e[-+]\d+)?")
OWN_TO_A_RUN = re.compile(
    r"\((\w*port|\w*log\w*|synch_micro_sleep) [^)]*\)|\(coach_msg_file [^)]*\)|\(max_monitors -1\)"
)


def test_every_answer_is_the_servers():
    run, *records = rows("transcript")
    compared, wires = set(), {}
    # With this seed, the noise lets the shot go in in the same cycle.
    with served(seed=1, params=run["params"] | {"game_logging": False, "text_logging": False}) as server:
        for record in (record for record in records if record["kind"] == "message"):
            client, real = record["client"], record["text"]
            if client not in wires:
                wires[client] = server.wire("coach_port" if client == "trainer" else "port")
            if record["dir"] == "to_server":
                wires[client].send(real)
            elif not real.startswith("(see "):  # Their timing and detail are left to chance.
                while (ours := wires[client].next()).startswith("(see "):
                    pass
                ours, real = (OWN_TO_A_RUN.sub("", text) for text in (ours, real))
                compared.add(real.split()[0])
                if "param" in real[:14] or real.startswith("(player_type"):
                    assert ours == real, client
                assert NUMBER.sub("#", ours) == NUMBER.sub("#", real), client
                noisy = (
                    real.startswith(("(sense_body", "(show", "(fullstate", "(see_global", "(ok look"))
                    or " opp " in real
                )
                numbers = ([*map(float, NUMBER.findall(text))] for text in (ours, real))
                close = [
                    one == pytest.approx(other, abs=0.7 * noisy) for one, other in zip(*numbers, strict=True)
                ]
                assert sum(close) >= len(close) - 4 * noisy, (client, ours, real)  # Angles stray farther.
    assert len(compared) >= 12
