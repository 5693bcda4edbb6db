"""Draws the benchmark's padding table."""

from pathlib import Path

from matplotlib.figure import Figure

COLORS = {"tpad": "#1565c0", "NumPy": "#f0a030", "PyTorch": "#b0b0b0"}
LONGEST_BAR = 7


def draw(times_cp: dict[str, dict[str, float]], path: Path) -> None:
    figure = Figure(figsize=(9, 0.62 * len(times_cp) + 0.8), layout="constrained")
    axes = figure.subplots()
    for place, (peer, color) in enumerate(COLORS.items()):
        ratios = {row: found[peer] for row, found in enumerate(times_cp.values()) if peer in found}
        lengths = [min(ratio, LONGEST_BAR) for ratio in ratios.values()]
        bars = axes.barh([row + 0.27 * (place - 1) for row in ratios], lengths, 0.27, color=color, label=peer)
        labels = [f"{ratio:.2f}" + " (bar cut)" * (ratio > LONGEST_BAR) for ratio in ratios.values()]
        axes.bar_label(bars, labels, padding=3, fontsize=8)
    axes.axvline(1, color="black", linewidth=0.8, linestyle="--", zorder=0)
    axes.set_yticks(range(len(times_cp)), list(times_cp))
    axes.set(xlim=(0, LONGEST_BAR + 1.5), ylim=(len(times_cp) - 0.5, -0.5))
    axes.set_xlabel("time, as a multiple of cp of the output (shorter is better)")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=100)
