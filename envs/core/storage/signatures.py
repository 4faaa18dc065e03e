"""Text that ends in a checksum, by which a command knows an output of its own that nobody has edited."""

import re
import zlib
from pathlib import Path


def signed(text: str, maker: str, comment: str = "# {}") -> str:
    """`text`, which ends in a newline, and a last line that names the command `maker` and has its checksum.

    `comment` is how the file's language writes a comment, with `{}` for the words.
    """
    return f"{text}{comment.format(_signature(text, maker))}\n"


def is_signed(path: Path, maker: str) -> bool:
    """Whether a file is as `signed` left it for `maker`. Other line endings are no edit."""
    whole = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    text = whole[: whole.rfind("\n", 0, -1) + 1]
    return bool(re.fullmatch(rf"\W*{_signature(text, maker)}( -->)?\n", whole[len(text) :]))


def _signature(text: str, maker: str) -> str:
    return f"Written by freebooter {maker}, with checksum {zlib.crc32(text.encode()):08x}"
