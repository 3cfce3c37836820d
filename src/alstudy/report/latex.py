"""Text and tables as LaTeX. A table needs booktabs alone."""

import re
import unicodedata
from functools import cache

import jinja2

from alstudy.report.table import Heading, Row, Table
from alstudy.shipped_files import ROOT

ROWS_A_PAGE = 44
NARROW = 70  # characters; a wider table gets smaller type
WRAPPED = 24  # characters in a `p` column

SPECIAL = {
    **{symbol: f"\\{symbol}" for symbol in "&%$#_{}"},
    **{symbol: f"{{{symbol}}}" for symbol in "[]`"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}",
    "−": "$-$", "–": "--", "—": "---", "×": r"$\times$", "’": "'", "€": r"\texteuro{}",
}  # fmt: skip
GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"  # those that TeX has a name for
UNSET_LATIN = "ĦħĸĿŀŉŦŧſ"  # the letters up to U+017F that pdflatex has no glyph for


class Latex(str):
    """Markup, which `escape` lets through."""


def escape(text: object) -> Latex:
    """A character that pdflatex cannot set appears as its code point."""
    if isinstance(text, Latex):
        return text
    escaped = re.sub(
        r"[^A-Za-z0-9 .,:;()+*/=-]", _character, unicodedata.normalize("NFC", str(text))
    )
    return Latex(re.sub(r"(?<=\d) \\%", r"\\,\\%", escaped))


def _character(match: re.Match[str]) -> str:
    character = match[0]
    if character in SPECIAL:
        return SPECIAL[character]
    if character in GREEK:
        name = unicodedata.name(character).split()[-1].replace("LAMDA", "LAMBDA")
        return f"$\\{name.title() if character.isupper() else name.lower()}$"
    if character.isspace():
        return " "
    if " " < character < "\x7f" or ("¡" <= character <= "ſ" and character not in UNSET_LATIN):
        return character
    return f"{{[U+{ord(character):04X}]}}"


@cache
def template(name: str) -> jinja2.Template:
    """Whatever a template inserts is escaped."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ROOT / "workflow/templates"),
        block_start_string="<%", block_end_string="%>",
        variable_start_string="<<", variable_end_string=">>",
        comment_start_string="<#", comment_end_string="#>",
        trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined, finalize=escape,
    )  # fmt: skip
    return environment.get_template(name)


def render(table: Table, label: str) -> Latex:
    narrow = _width(table) < NARROW
    return Latex(
        template("table.tex").render(
            caption=table.caption,
            label=Latex(label),
            size=Latex(r"\small" if narrow else r"\footnotesize\setlength{\tabcolsep}{3pt}"),
            columns=table.columns.replace("m", "r").replace("p", "l"),
            header=[_line(row, table.columns) for row in table.header],
            pages=[
                [[_line(row, table.columns) for row in block] for block in page]
                for page in _pages(table.blocks)
            ],
        )
    )


def _line(row: Row, kinds: str) -> Latex:
    cells, rules, column = [], [], 0
    for cell in row:
        if isinstance(cell, Heading):
            text = rf"\textbf{{{escape(cell.text)}}}" if cell.bold else escape(cell.text)
            cells.append(rf"\multicolumn{{{cell.span}}}{{{'l' if cell.bold else 'c'}}}{{{text}}}")
            rules += [] if cell.bold else [rf"\cmidrule(lr){{{column + 1}-{column + cell.span}}}"]
            column += cell.span
            continue
        text, kind = escape(cell), kinds[column]
        if kind == "m":  # as wide as a star, with a mark or without, so that decimals align
            text += {"%-": r"\hphantom{\,}", "%*": ""}.get(cell[-2:], r"\hphantom{*}")
        elif kind == "p":
            text = rf"\parbox[t]{{0.27\linewidth}}{{\raggedright {text}\strut\smallskip}}"
        cells.append("{}" + text if text.startswith("*") else text)
        column += 1
    return Latex(" & ".join(cells) + r" \\" + "".join(f" {rule}" for rule in rules))


def _pages(blocks: list[list[Row]]) -> list[list[list[Row]]]:
    pages: list[list[list[Row]]] = [[]]
    for block in blocks:
        for start in range(0, len(block), ROWS_A_PAGE):
            part = block[start : start + ROWS_A_PAGE]
            if pages[-1] and sum(len(rows) + 1 for rows in pages[-1]) + len(part) > ROWS_A_PAGE:
                pages.append([])
            pages[-1].append(part)
    return pages


def _width(table: Table) -> int:
    rows = [row for block in (table.header, *table.blocks) for row in block]
    plain = [[len(cell) for cell in row if isinstance(cell, str)] for row in rows]
    widths = zip(*(row for row in plain if len(row) == len(table.columns)), strict=True)
    columns = zip(table.columns, widths, strict=True)
    body = sum(1 + (WRAPPED if kind == "p" else max(column)) for kind, column in columns)
    return max([body, *(len(c.text) for row in rows for c in row if isinstance(c, Heading))])
