"""The static report: a page for each executed notebook, which reads with no network."""

import base64
import json
import re
from collections.abc import Mapping
from html import escape, unescape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import mistune
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from parlour.runner.batch import EXECUTED_FILE
from parlour.study.files import write_atomically

OVERVIEW = "00_overview"
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_STYLE = Path(__file__).with_name("report.css")


def write_report(out: Path) -> Path:
    """Render every executed notebook under `out`, and return the path of the front page."""
    paths = [path for path in sorted(out.glob(f"*/{EXECUTED_FILE}")) if path.parent.name[0] != "."]
    notebooks = {path.parent.name: json.loads(path.read_bytes())["cells"] for path in paths}
    pages = {name: "index.html" if name == OVERVIEW else f"{name}.html" for name in notebooks}
    bodies = {name: "\n".join(map(_cell, cells)) for name, cells in notebooks.items()}
    if OVERVIEW not in notebooks:
        items = "".join(
            f'<li><a href="{quote(name)}.ipynb">{escape(_title(body, name))}</a></li>'
            for name, body in bodies.items()
        )
        pages = {OVERVIEW: "index.html"} | pages
        bodies[OVERVIEW] = f"<h1>Parlour results</h1><ul>{items}</ul>"
    style = _STYLE.read_text("utf-8") + HtmlFormatter().get_style_defs(".highlight")  # type: ignore[no-untyped-call]
    for name, page in pages.items():
        menu = "".join(
            f'<a href="{quote(file)}"{" aria-current=page" * (other == name)}>'
            f"{escape(other.replace('_', ' '))}</a>"
            for other, file in pages.items()
        )
        write_atomically(
            out / page,
            '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            '<link rel="icon" href="data:,">'
            f"<title>{escape(_title(bodies[name], name))} · Parlour</title>"
            f"<style>{style}</style></head><body><nav><b>Parlour</b>{menu}</nav>\n"
            f"<main>{_relink(bodies[name], pages)}{_downloads(out, name)}</main></body></html>\n",
        )
    return out / "index.html"


def _cell(cell: Mapping[str, Any]) -> str:
    source, tags = "".join(cell["source"]), cell["metadata"].get("tags", ())
    if cell["cell_type"] == "markdown":
        return _markdown(source)
    if cell["cell_type"] != "code" or not source.strip():
        return ""
    label = "code"
    if "parameters" in tags:
        label = "parameters and their defaults"
    elif "injected-parameters" in tags:
        label = "parameters of this run"
        source = re.sub(r"(?m)^(out|results)_dir = .*\n?", "", source)
    code = highlight(source, PythonLexer(), HtmlFormatter())
    outputs = "".join(f'<div class="output">{_output(output)}</div>' for output in cell["outputs"])
    return f"<details><summary>{label}</summary>{code}</details>{outputs}"


def _output(output: Mapping[str, Any]) -> str:
    bundle = output.get("data", {})
    data = {kind: "".join(bundle[kind]) for kind in bundle if kind.startswith(("text/", "image/"))}
    text = _COLOUR_CODE.sub("", data.get("text/plain") or "".join(output.get("text", "")))
    if "image/svg+xml" in data:
        data["image/svg+xml"] = base64.b64encode(data["image/svg+xml"].encode()).decode()
    if "text/html" in data:
        return data["text/html"]
    for kind in ("image/svg+xml", "image/png", "image/jpeg"):
        if kind in data:
            return f'<img alt="{escape(text[:200])}" src="data:{kind};base64,{data[kind]}">'
    if "text/markdown" in data:
        return _markdown(data["text/markdown"])
    return f"<pre>{escape(text)}</pre>"


def _markdown(source: str) -> str:
    return str(mistune.html(source))


def _title(body: str, fallback: str) -> str:
    heading = re.search(r"<h1[^>]*>(.*?)</h1>", body)
    return unescape(re.sub("<[^>]+>", "", heading[1])) if heading else fallback


def _relink(body: str, pages: Mapping[str, str]) -> str:
    """Point links between notebooks at their pages; a link to any other file becomes text."""

    def replace(link: re.Match[str]) -> str:
        page = pages.get(unquote(link[1]).removesuffix(".ipynb"))
        return f'<a href="{quote(page)}">{link[2]}</a>' if page else link[2]

    return re.sub(r'(?s)<a href="(?!https?:|#)([^"#]*)[^>]*>(.*?)</a>', replace, body)


def _downloads(out: Path, name: str) -> str:
    links = "".join(
        f'<li><a href="{quote(path.relative_to(out).as_posix())}">'
        f"{escape(path.relative_to(out / name).as_posix())}</a></li>"
        for path in sorted((out / name).rglob("*"))
        if path.is_file()
    )
    return f"<footer><h2>Files of this run</h2><ul>{links}</ul></footer>" if links else ""
