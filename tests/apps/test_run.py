import csv
import tracemalloc

import numpy as np
import pytest
from fidelity import EPISODES, REAL
from scipy import stats

import keepaway
from keepaway import InputError
from keepaway.envs.batch import Batch
from keepaway.policies.choices import TAKER_POLICIES


@pytest.mark.parametrize(("options", "real"), REAL, ids=lambda value: str(value)[:20])
def test_the_benchmark_agrees_with_the_real_tool_chain(options, real):
    tolerance = 0.10 if "task" in options else 0.15
    for keepers, (length, _, out) in real.items():
        result = keepaway.run(keepers=keepers, episodes=EPISODES, **options)
        assert result.mean_length == pytest.approx(length, rel=tolerance), keepers
        assert result.ends["out"] / result.episodes == pytest.approx(out, abs=0.06), keepers


@pytest.mark.parametrize("options", [{"keepers": "random"}, {"task": "5v4", "vision": "cone"}])
def test_threads_and_batch_size_change_nothing(options):
    first = keepaway.run(episodes=150, seed=7, threads=1, batch_size=1, **options)
    for threads, batch_size in ((1, 64), (2, 7), (5, 1000), (200, 3)):
        other = keepaway.run(episodes=150, seed=7, threads=threads, batch_size=batch_size, **options)
        assert (other.lengths.tolist(), other.ends) == (first.lengths.tolist(), first.ends)
    assert keepaway.run(episodes=40, seed=7, **options).lengths.tolist() == first.lengths[:40].tolist()
    assert keepaway.run(episodes=40, seed=8, **options).lengths.tolist() != first.lengths[:40].tolist()


def test_the_loop_resumes_after_any_cycle():
    result = keepaway.run(episodes=5)
    batch = Batch(result.options, 5)
    batch.start(0, range(5))
    while not batch.advance(1):
        pass
    assert batch.worlds["time"].tolist() == result.lengths.tolist()


def test_policies_meet_the_same_starts():
    def starts(keepers):
        batch = Batch(keepaway.run(keepers=keepers, episodes=1).options, 1)
        batch.start(4, [9])
        batch.advance(0)
        return batch.players[["pos", "body"]].tolist()

    assert starts("hand") == starts("random")


def test_cut_off_episodes_are_counted_and_stay_in_the_mean():
    whole, cut = keepaway.run(episodes=200), keepaway.run(episodes=200, max_cycles=80)
    assert cut.lengths.tolist() == np.minimum(whole.lengths, 80).tolist()
    assert 0 < cut.ends["cut_off"] == np.count_nonzero(whole.lengths > 80)
    assert sum(cut.ends.values()) == cut["episodes"] == 200


def test_the_interval_is_students():
    result = keepaway.run(episodes=12)
    low, high = stats.ttest_1samp(result.lengths, 0).confidence_interval()
    assert (result.mean_length - result.ci95, result.mean_length + result.ci95) == pytest.approx((low, high))
    assert keepaway.run(episodes=1).ci95 is None


def test_progress_runs_from_nothing_to_everything():
    calls = []
    keepaway.compare("hand", "hold", episodes=300, progress=lambda *call: calls.append(call))
    assert (calls[0], calls[-1], calls) == ((0, 600), (600, 600), sorted(calls))


def test_compare_pairs_episodes_and_saves_them(tmp_path):
    comparison = keepaway.compare("hand", ["hand", "hold", "hand"], episodes=100, seed=2)
    first, second = (result.lengths for result in comparison.results)
    assert first.tolist() == keepaway.run(episodes=100, seed=2).lengths.tolist()
    gap = comparison.differences[1]
    assert (gap.mean - gap.ci95, gap.mean + gap.ci95) == pytest.approx(
        stats.ttest_rel(second, first).confidence_interval()
    )
    comparison.save_csv(tmp_path / "lengths.csv")
    header, *rows = csv.reader((tmp_path / "lengths.csv").read_text().splitlines())
    assert header == ["episode", "hand", "hand,hold,hand"]
    assert np.array(rows, int).T.tolist() == [list(range(100)), first.tolist(), second.tolist()]


def test_compare_checks_every_policy_before_it_plays():
    with pytest.raises(InputError, match=r"here there is none: choose from hand, hold, random$"):
        keepaway.compare("hand", "agent", episodes=10**8)


@pytest.mark.parametrize("takers", TAKER_POLICIES)
def test_100_000_episodes_against_each_taker_end_and_keep_no_memory(takers):
    keepaway.run(episodes=1)
    tracemalloc.start()
    try:
        result = keepaway.run(keepers="random", takers=takers, episodes=100_000)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (result.ends["cut_off"], result.lengths.min() > 5) == (0, True)
    assert peak < result.lengths.nbytes + 1_500_000 * (result.threads + 1)
