#!/usr/bin/python3
"""Builds the course, the manual and the reference as one Doxygen site. A warning is a failure."""

import argparse
import html
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from contents import Contents, Page
from doxygen_pages import PageWriter, as_html

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
THEME = Path("/usr/share/doxygen-awesome-css/doxygen-awesome.css")
SEARCH_INDEX = "book_index.js"


def reference_headers() -> dict[str, list[Path]]:
    checks = [ROOT / "common/judge/checks.hpp", ROOT / "common/judge/interface.hpp"]
    for header in checks:
        names = re.findall(r'#include "(judge/(?:checks|runner)/.*)"', header.read_text(encoding="utf-8"))
        checks += [path for name in names if (path := ROOT / "common" / name) not in checks]
    return {"Helpers, for answers": sorted(ROOT.glob("common/helpers/warpschool/*.hpp")),
            "Matchers and arguments, for checks": checks}


def run_doxygen(pages: Path, headers: list[Path], site: Path, theme: Path) -> bool:
    settings = {"INPUT": [*sorted(pages.glob("*.dox")), *headers], "EXAMPLE_PATH": [pages],
                "STRIP_FROM_PATH": [ROOT / "common/helpers", ROOT / "common", pages],
                "HTML_OUTPUT": [site], "HTML_EXTRA_STYLESHEET": [theme, HERE / "book.css"]}
    configuration = (HERE / "Doxyfile").read_text() + "".join(
        name + " = " + " ".join(f'"{path}"' for path in paths) + "\n" for name, paths in settings.items())
    done = subprocess.run(["doxygen", "-"], input=configuration, cwd=HERE, text=True,
                          stderr=subprocess.PIPE, check=False)
    sys.stderr.write(done.stderr)
    return done.returncode == 0 and not done.stderr


def write_search_index(site: Path, names: list[str]) -> None:
    """Doxygen's own search knows only titles and symbols. This holds the text of those pages."""
    def words(markup: str) -> str:
        markup = re.sub(r"(?s)<nav .*?</nav>|<div class=\"ttc\".*?</div></div>", "", markup)
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</(div|t[dh])>", " ", markup))).split())

    index = []
    for name in names:
        found = re.search(r'(?s)<div class="title">(.*?)</div>.*?<div class="contents">(.*)<!-- contents -->',
                          (site / name).read_text(encoding="utf-8"))
        if found:
            index.append({"address": name, "title": words(found[1]), "text": words(found[2])})
    (site / SEARCH_INDEX).write_text(f"const bookIndex = {json.dumps(index)};\n")


def build(site: Path, pages: Path, theme: Path) -> bool:
    headers = reference_headers()
    contents = Contents(ROOT, headers)
    searched = [f"{page.name}.html" for page in contents.top.walk() if page.is_in_sequence]
    contents.top.children.append(
        Page("find", "Search the text", commands=as_html((HERE / "find.html").read_text()), is_in_sequence=False))
    writer = PageWriter(contents, pages, site)
    for page in contents.top.walk():
        writer.write(page)
    if not run_doxygen(pages, [path for paths in headers.values() for path in paths], site, theme):
        return False
    searched += [path.name for kind in ("namespacewarpschool*", "classwarpschool*", "structwarpschool*")
                 for path in sorted(site.glob(kind + ".html")) if "-members" not in path.name]
    write_search_index(site, searched)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", nargs="?", type=Path, default=ROOT / "build/book",
                        help="a new folder, or an earlier book to replace (default: build/book)")
    parser.add_argument("--theme", type=Path, default=THEME, help=f"default: {THEME}")
    arguments = parser.parse_args()
    site, theme = arguments.site.resolve(), arguments.theme.resolve()
    if not shutil.which("doxygen"):
        parser.error("there is no doxygen on the PATH. Install doxygen.")
    if not theme.is_file():
        parser.error(f"there is no {theme}. Install doxygen-awesome-css, or give --theme.")
    if site.is_file() or (site.exists() and os.listdir(site) and not (site / SEARCH_INDEX).exists()):
        parser.error(f"{site} holds something that is not a book. Name a new folder.")

    with tempfile.TemporaryDirectory() as scratch:
        draft, pages = Path(scratch, "site"), Path(scratch, "pages")
        draft.mkdir()
        pages.mkdir()
        if not build(draft, pages, theme):
            print("Doxygen complained, so the book was not written.", file=sys.stderr)
            return 1
        shutil.rmtree(site, ignore_errors=True)
        shutil.copytree(draft, site, dirs_exist_ok=True)
    print(site / "index.html")
    return 0


if __name__ == "__main__":
    sys.exit(main())
