"""The paper through TeX, and the report through Chromium."""

import json
import os
import re
import shutil
import subprocess

import pytest
from sklearn.datasets import load_iris

pytestmark = pytest.mark.system

DATASET, STRATEGY = "café & 100% {raw}_1", "_my <b>$way$ #2"
MEASURE_PAGE = """<iframe src="results/report.html" width="375" height="700"></iframe><script>
onload = () => {
  const page = frames[0].document;
  page.querySelectorAll("details").forEach(part => part.open = true);
  const root = page.documentElement, sources = [...page.querySelectorAll("[src], link")];
  document.body.textContent = JSON.stringify({
    overflow: root.scrollWidth - root.clientWidth,
    pictures: page.images.length,
    outside: sources.map(e => e.src || e.href).filter(url => !url.startsWith("data:")),
    requests: frames[0].performance.getEntriesByType("resource").length,
    active: page.querySelectorAll("script, b").length,
    text: page.body.innerText,
  }).replace(/[<>&]/g, c => "\\\\u00" + c.charCodeAt(0).toString(16));
}</script>"""


@pytest.fixture(scope="module")
def published(new_project):
    """Both studies as shipped, but for fewer runs."""
    project = new_project()
    few = "{seeds: 2, folds: 2}"
    project.write("few.yaml", f"job_size: cell\nstudies: {{comparison: {few}, exploration: {few}}}")
    project.run("--configfile", "few.yaml")
    return project


@pytest.fixture(scope="module")
def awkward(new_project):
    project = new_project()
    table = (
        load_iris(as_frame=True)
        .frame.iloc[:, 2:]
        .replace({"target": {0: "<b>a", 1: r"\b{", 2: "$c_"}})
    )
    table.to_csv(project / f"{DATASET}.csv", index=False)
    project.write(f"{STRATEGY}.py", "def score(view):\n    return view.candidates[:, 0]\n")
    options = ["--strategy", f"{STRATEGY}.py", "--seeds", "2", "--folds", "3", "--out", "."]
    project.run("alstudy", "compare", f"{DATASET}.csv", *options)
    return project


def pdflatex(folder, name):
    for _ in range(2):
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", name]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-2000:]
    assert not re.findall(
        r".*(?:undefined|multiply|Overfull|too large|Missing character).*", done.stdout
    )


@pytest.mark.parametrize("which", ["published", "awkward"])
def test_the_paper_and_each_table_compile_within_the_margins(request, tmp_path, which):
    results = request.getfixturevalue(which) / "results"
    shutil.copytree(results / "paper", tmp_path / "paper")
    pdflatex(tmp_path, shutil.copy(results / "paper.tex", tmp_path))
    tables = "\\clearpage\n".join(file.read_text() for file in results.glob("*/tables/*.tex"))
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "tables.tex").write_text(f"{preamble}\n{tables}\\end{{document}}")
    pdflatex(tmp_path, "tables.tex")


def opened(project):
    project.write("phone.html", MEASURE_PAGE)
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync allow-file-access-from-files dump-dom"
    flags += " enable-logging=stderr" + " no-sandbox" * (os.geteuid() == 0)
    command = ["chromium", *(f"--{flag}" for flag in flags.split())]
    command += [f"--user-data-dir={project / 'browser'}", (project / "phone.html").as_uri()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    assert ":CONSOLE" not in done.stderr
    return json.loads(re.search("<body>(.*)</body>", done.stdout, re.DOTALL)[1])


@pytest.mark.parametrize("which", ["published", "awkward"])
def test_the_report_works_offline_at_phone_width(request, which):
    page = opened(request.getfixturevalue(which))
    assert page["pictures"] >= 3
    assert [page[key] for key in ("overflow", "outside", "requests", "active")] == [0, [], 0, 0]
    assert page["text"].index("On these rows") < page["text"].index("Data checksums")


def test_names_stay_text(awkward):
    command = ["pdftotext", awkward / "results/paper.pdf", "-"]
    paper = " ".join(subprocess.check_output(command, text=True).split())
    for text in (paper, opened(awkward)["text"]):
        assert DATASET in text
        assert STRATEGY in text
        assert "replicat" not in text
    assert (awkward / "results/study/runs/café & 100% %7Braw%7D_1").is_dir()


def test_snakemakes_own_report(awkward):
    awkward.run("--report", "snakemake.html")
    assert "overview-1.png" in (awkward / "snakemake.html").read_text()
