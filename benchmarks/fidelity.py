"""Print the benchmark's table beside the real tool chain's figures, as Markdown."""

from typing import Any

import keepaway

EPISODES = 10_000

# rcssserver 19.0.0 with the benchmark's players: mean length, its 95% interval, and the share of balls out.
REAL: list[tuple[dict[str, Any], dict[str, tuple[float, float, float]]]] = [
    ({"task": "3v2"}, {"hand": (107.1, 3.9, 0.57), "random": (51.3, 1.0, 0.25), "hold": (28.2, 0.6, 0.45)}),
    ({"task": "4v3"}, {"hand": (67.4, 2.1, 0.44), "random": (47.2, 0.9, 0.17), "hold": (33.7, 0.6, 0.38)}),
    ({"task": "5v4"}, {"hand": (78.0, 2.6, 0.46), "random": (53.9, 1.0, 0.18), "hold": (38.8, 0.6, 0.36)}),
    ({"vision": "cone"}, {"hand": (45.8, 1.4, 0.54), "random": (42.4, 1.0, 0.42), "hold": (28.6, 0.5, 0.50)}),
    ({"preset": "v15"}, {"hand": (150.8, 8.1, 0.59), "random": (54.9, 1.8, 0.12)}),
]


def main() -> None:
    print("| Options | Keepers | Real | Here | Difference | Out, real | Out, here |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for options, figures in REAL:
        flags = " ".join(f"--{name} {value}" for name, value in options.items())
        for keepers, (mean, ci95, out) in figures.items():
            result = keepaway.run(keepers=keepers, episodes=EPISODES, **options)
            print(
                f"| `{flags}` | {keepers} | {mean} ± {ci95} | {result.mean_length:.1f} ± {result.ci95:.1f} "
                f"| {result.mean_length / mean - 1:+.1%} | {out:.0%} | {result.ends['out'] / EPISODES:.0%} |"
            )


if __name__ == "__main__":
    main()
