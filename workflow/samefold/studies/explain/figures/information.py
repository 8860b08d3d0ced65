"""Each feature's mutual information with the class, against the classes' entropy."""

import pandas as pd

from samefold.drawing.axes import legend_below, row_axes
from samefold.drawing.blocks import Figure
from samefold.drawing.numbers import score, sentences
from samefold.messages import listing, percent, quoted
from samefold.studies.captions import on_rows
from samefold.studies.context import Findings
from samefold.studies.view import StudyView

MOST_FEATURES = 15
LEVEL = 0.05
INFORMATIVE, CHANCE = "#0b5cad", "#c9ced6"


def figure(view: StudyView, found: Findings) -> Figure:
    table, entropy = found.tables["information"], found.facts["entropy"]
    shown = table.head(MOST_FEATURES)
    places, net = range(len(shown)), shown["net_bits"].clip(lower=0)
    axes = row_axes(list(shown["feature"]), 0.24)
    counted = axes.barh(places, shown["bits"], color=CHANCE, linewidth=0)
    beyond = axes.barh(places, net, color=INFORMATIVE, linewidth=0)
    axes.bar_label(counted, [score(value) for value in net], padding=3, size=8.5)
    limit = axes.axvline(entropy, color="#222222", linestyle="--", linewidth=1)
    axes.set(xlim=(0, max(1.03 * entropy, 1.22 * shown["bits"].max())), xlabel="Bits")
    axes.grid(False, axis="y")
    names = ["Beyond chance", "Expected by chance", "Class entropy"]
    legend_below(axes.figure, [beyond, counted, limit], names, 3, handlelength=2)
    title = "Mutual information with the class"
    alt = f"{title}, for each feature of {view.dataset}"
    return view.finish(axes, "information", title, _caption(table, found), alt)


def _caption(table: pd.DataFrame, found: Findings) -> str:
    facts, best = found.facts, table.iloc[0]
    lead = (
        f"Knowing {quoted(best['feature'])} alone removes "
        f"{percent(best['net_bits'] / facts['entropy'])} of it ({score(best['net_bits'])} bits)."
    )
    if best["p_value"] > LEVEL:
        lead = (
            "Even the first feature may be chance: with shuffled classes, the best one sometimes "
            "stands out as much."
        )
    shuffled = "the groups' classes" if facts["shuffles_groups"] else "the classes"
    return sentences(
        "Mutual information is how much a feature tells about the class. The uncertainty about a "
        f"row's class, its entropy, is {score(facts['entropy'])} bits here. A coin toss has 1 bit.",
        lead,
        "A feature with a short bar can still matter together with another.",
        f"Computed on {on_rows(facts)}"
        + (f", with numbers in up to {facts['bins']} bins." if facts["has_numbers"] else "."),
        facts["has_row_weights"] and "Only rows whose class is known count, and without weights.",
        bool(facts["scored"])
        and f"For {listing(map(quoted, facts['scored']), 3)}, the bins are those of a score that "
        "was learnt from other rows.",
        f"The part expected by chance is the value after shuffling {shuffled}.",
        len(table) > MOST_FEATURES
        and f"These are the best {MOST_FEATURES} of {len(table):,} features, and picking the best "
        "makes them look a little too good.",
    )
