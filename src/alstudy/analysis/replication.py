"""The published numbers beside ours. They are compared with results, and feed nothing else."""

import pandas as pd

from alstudy.shipped_files import ROOT

COLUMNS = ["source", "cell", "published", "ours", "difference", "published_mark", "our_mark"]
PAIR = ["classifier", "labels", "strategy", "opponent"]


def published(name: str) -> pd.DataFrame:
    return pd.read_csv(ROOT / "resources/published" / f"{name}.csv", dtype={"labels": str})


def published_tests() -> pd.DataFrame:
    """Beyer's Tables 2 and 3 in our names, with a `source` and a `cell` for each line."""
    three, two = published("beyer-table3"), published("beyer-table2")
    three["cell"] = three[["classifier", "posterior", *PAIR[1:]]].agg("/".join, axis=1)
    kfe = three.posterior == "kfe"
    three.loc[kfe, PAIR[2:]] = three.loc[kfe, PAIR[2:]].replace("pal", "pal_kfe")
    two = two.assign(strategy="pal_kfe", opponent="pal", cell=two.classifier + "/" + two.labels)
    return pd.concat([three.assign(source="beyer-table3"), two.assign(source="beyer-table2")])


def published_discovery() -> pd.DataFrame:
    """Lang's discovery table in our names."""
    table = published("lang-discovery")
    return table.assign(
        source="lang-discovery",
        cell=table.setting + "/" + table.kernel + "/" + table.dataset,
        dataset="three_clusters_" + table.dataset,
        classifier="svm_" + table.kernel + "_" + table.setting,
        strategy="simple_margin",
    )


def beyer_cells(wilcoxon: pd.DataFrame) -> pd.DataFrame:
    ours = wilcoxon[wilcoxon.dataset == "all"]
    both = published_tests().merge(ours, "left", on=PAIR, suffixes=("", "_ours"))
    marks = {"published_mark": both.significant, "our_mark": both.significant_ours}
    return _cells(both, "win_percent", marks)


def lang_cells(discovery: pd.DataFrame) -> pd.DataFrame:
    keys = ["dataset", "classifier", "strategy"]
    both = published_discovery().merge(discovery, "left", on=keys, suffixes=("", "_ours"))
    return _cells(both, "discovery_percent", {})


def distinct_tests(cells: pd.DataFrame) -> pd.DataFrame:
    """Table 3's 18 comparisons a classifier, without mirror images and second printings."""
    table = published_tests().merge(cells.dropna(subset="ours"), on=["source", "cell"])
    table = table[table.source == "beyer-table3"]
    order = {"pal": 0, "pal_kfe": 1, "uncertainty": 2, "random": 3, "semi_random": 4}
    return table[table.strategy.map(order) < table.opponent.map(order)].drop_duplicates(PAIR)


def agreement(cells: pd.DataFrame) -> pd.DataFrame:
    """For each classifier: comparisons, those with the same mark, and the mean gap in win share."""
    table = distinct_tests(cells)
    table = table.assign(same=table.published_mark == table.our_mark, gap=table.difference.abs())
    by_classifier = table.groupby("classifier", sort=False)
    return by_classifier.agg(cells=("same", "size"), same=("same", "sum"), gap=("gap", "mean"))


def published_noise() -> pd.DataFrame:
    """The comparisons that Table 3 prints twice, from separate runs: their `gap` and `same` mark.

    Parzen's two halves are one run, printed twice, and are left out.
    """
    table = published("beyer-table3")
    table = table[(table.strategy < table.opponent) & (table.classifier != "parzen")]
    printings = table[(table.strategy != "pal") & (table.opponent != "pal")].groupby(PAIR)
    gap = printings.win_percent.max() - printings.win_percent.min()
    return pd.DataFrame({"gap": gap, "same": printings.significant.nunique() == 1})


def _cells(both: pd.DataFrame, value: str, marks: dict[str, pd.Series]) -> pd.DataFrame:
    ours = both[f"{value}_ours"].astype(float).round(2)
    table = both.assign(published=both[value], ours=ours, **marks)
    return table.assign(difference=(ours - both[value]).round(2)).reindex(columns=COLUMNS)
