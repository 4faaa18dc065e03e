"""Self-contained HTML pages. Their pictures are the games' own canvases, written as SVG."""

import base64
import gzip
import html
import io
import json
import re
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from PIL import Image

from .. import canvas as palette
from ..storage.files import MEGABYTE, PathLike, write_text
from . import Canvas, Placed
from .shapes import Shape, font, tag

_SHARED = Path(__file__).with_name("web")
_STRIP = 32  # Rows of pixels that are kept together.


def as_base64(content: bytes) -> str:
    """The bytes as Base64 text, to embed in a page."""
    return base64.b64encode(content).decode()


class Reel:
    """Many pictures, in which each part that they share is kept once.

    A part is a piece of SVG, or a list of the numbers of other parts. A picture is a part too.
    """

    def __init__(self) -> None:
        self._parts: dict[str | tuple[int, ...], int] = {}
        self._known: dict[Shape | Placed | bytes, int] = {}

    @property
    def parts(self) -> list[str | tuple[int, ...]]:
        """Every part so far. A part's number is its place in this list."""
        return list(self._parts)

    def add(self, picture: Canvas | np.ndarray) -> int:
        """Add a canvas or an RGB array, and return the number of the part that is the whole picture."""
        if isinstance(picture, Canvas):
            width, height, inner = picture.width, picture.height, list(map(self._shape, picture.shapes))
        else:
            height, width = picture.shape[:2]
            inner = [self._strip(picture, top) for top in range(0, height, _STRIP)]
        return self._group(tag("svg", viewBox=f"0 0 {width:g} {height:g}"), inner)

    def _part(self, part: str | tuple[int, ...]) -> int:
        return self._parts.setdefault(part, len(self._parts))

    def _group(self, opening: str, inner: list[int]) -> int:
        return self._part((self._part(opening), *inner, self._part("</svg>")))

    def _shape(self, shape: Shape | Placed) -> int:
        if (number := self._known.get(shape)) is not None:
            return number
        if isinstance(shape, Placed):
            layer, (x, y) = shape
            opening = tag("svg", x=x, y=y, width=layer.width, height=layer.height)
            number = self._group(opening, list(map(self._shape, layer.shapes)))
        else:
            number = self._part(shape.svg())
        self._known[shape] = number
        return number

    def _strip(self, pixels: np.ndarray, top: int) -> int:
        strip = pixels[top : top + _STRIP + 1]  # The overlap hides the seams when a page scales it.
        if (key := b"%d " % top + strip.tobytes()) not in self._known:
            Image.fromarray(strip).save(png := io.BytesIO(), "PNG")
            source = f"data:image/png;base64,{as_base64(png.getvalue())}"
            opening = tag("image", y=top, width=strip.shape[1], height=len(strip), href=source)
            self._known[key] = self._part(f"{opening}</image>")
        return self._known[key]


def page_tab(path: Path) -> str | None:
    """The word in the heading of one of our pages, such as Playtest or Replay. `None` for any other file."""
    if not path.is_file():
        return None
    with path.open(encoding="utf-8", errors="replace") as file:
        head = file.read(MEGABYTE)
    tab = re.search(r'<span class="tab">(\w+)<', head)
    return tab[1] if tab and "font-family: Pictures;" in head else None


def _headings(sections: str) -> list[tuple[str, str]]:
    """The id and the title of each section that `sections.html` wrote."""
    found = re.findall(r'<section class="panel" id="(\w+)"><h2>([^<]*)', str(sections))
    return [(name, html.unescape(title)) for name, title in found]


def write_page(path: PathLike, template: Path, data: Any = None, **fields: Any) -> None:
    """Fill in a template that extends `page.html`. Its script gets `data` from `unpack()`."""
    templates = Environment(
        loader=FileSystemLoader([template.parent, _SHARED]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    templates.globals["headings"] = _headings
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
    shared = {"palette": palette, "font": as_base64(font(12).font_bytes), "data": as_base64(packed)}
    write_text(path, templates.get_template(template.name).render(shared | fields))
