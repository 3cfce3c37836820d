"""The tables that set a study beside its publication."""

from alstudy.analysis.replication import agreement
from alstudy.analysis.results import Results
from alstudy.report.table import Heading, Row, Table
from alstudy.report.words import PUBLICATIONS, number


def tables(results: Results) -> dict[str, Table]:
    publication = results.settings["replicates"]
    if not publication:
        return {}
    made = {"verdicts": verdicts(results)}
    if results.replication.ours.notna().any():
        beside = marks_beside if publication == "beyer2015" else discovery_beside
        made["beside"] = beside(results)
    return made


def verdicts(results: Results) -> Table:
    by_classifier = results.verdicts.classifier.notna().any()
    blocks: list[list[Row]] = []
    for claim, lines in results.verdicts.groupby("claim", sort=False):
        first = lines.iloc[0]
        if by_classifier:
            rows = lines[["classifier", "published", "ours", "evidence", "verdict"]]
            blocks.append(
                [[Heading(f"{claim}: {first.statement}", 5, bold=True)], *rows.values.tolist()]
            )
        else:
            text = f"{claim}: {first.statement}"
            blocks.append([[text, first.published, first.ours, first.evidence, first.verdict]])
    header: Row = [
        "Classifier" if by_classifier else "Claim",
        "Published",
        "Ours",
        "Our evidence",
        "Verdict",
    ]
    caption = (
        f"The claims of {PUBLICATIONS[results.settings['replicates']]}, and how they fare here."
    )
    if by_classifier:
        return Table("verdicts", caption, "lllll", [header], blocks)
    return Table(
        "verdicts", caption, "pllpl", [header], [[row for block in blocks for row in block]]
    )


def marks_beside(results: Results) -> Table:
    rows: list[Row] = [
        [line.Index, f"{line.same} of {line.cells}", number(line.gap)]
        for line in agreement(results.replication).itertuples()
    ]
    caption = (
        "Agreement with Table 3 of Beyer et al. (2015): comparisons with the same significance "
        "mark, and the mean gap between the published win share and ours, in points."
    )
    return Table("agreement", caption, "lrr", [["Classifier", "Same mark", "Mean gap"]], [rows])


def discovery_beside(results: Results) -> Table:
    cells = results.replication
    parts = cells.cell.str.split("/", expand=True).set_axis(
        ["setting", "kernel", "variant"], axis=1
    )
    variants, blocks = list(parts.variant.unique()), []
    for setting, lines in cells.join(parts).groupby("setting", sort=False):
        blocks.append(
            [
                [setting, kernel, *(number(rate, 0, "%") for rate in [*row.published, *row.ours])]
                for kernel, row in lines.groupby("kernel", sort=False)
            ]
        )
    header: list[Row] = [
        ["", "", Heading("Published", len(variants)), Heading("Ours", len(variants))],
        ["Parameters", "Kernel", *variants, *variants],
    ]
    caption = (
        "How often simple margin found the hidden cluster in each variant of the three-cluster "
        "dataset, in Lang et al. (2016) and here."
    )
    return Table("discovery-published", caption, "ll" + "rr" * len(variants), header, blocks)
