"""Saves tuned rules and their page. Each ends in a checksum, so that one that was edited is not replaced."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ...envs.core import Game, GameConfig, UserError
from ...envs.core.storage.file_kinds import json_object
from ...envs.core.storage.files import PathLike, check_side_file, replacing, user_path, write_text
from ...envs.core.storage.signatures import is_signed, signed
from .result import Balance
from .rules_text import rules_toml


@dataclass(frozen=True)
class BalanceFiles:
    """Where a search is saved: the rules, their page, and the journal of a search that is not finished."""

    rules: Path
    page: Path
    journal: Path

    @classmethod
    def at(cls, out: PathLike) -> Self:
        """The files for `out`, which names the rules. The rest go beside it."""
        rules = user_path(out)
        if rules.suffix.lower() != ".toml":
            raise UserError(f"--out takes a file that ends in .toml, not {out}.")
        return cls(rules, rules.with_suffix(".html"), rules.with_suffix(".search.json"))

    def checked(self) -> Self:
        """These files, unless saving could cost one that is not an earlier search's, as that left it."""
        for path in (self.rules, self.page):
            check_side_file(path, is_signed(path, "balance"), "balance")
        check_side_file(self.journal, {"problem", "pilot"} <= json_object(self.journal).keys(), "balance")
        return self

    def save(self, result: Balance, game: Game, start: GameConfig, seat: int) -> None:
        """Write the rules and the page, and delete the journal if the search is finished."""
        from .page import write_balance_page

        self.checked()
        text = rules_toml(result, game, start, seat)
        write_text(self.rules, signed(text, "balance"))
        with replacing(self.page) as draft:
            write_balance_page(draft, result, text)
            page = draft.read_text(encoding="utf-8") + "\n"
            draft.write_text(signed(page, "balance", "<!-- {} -->"), encoding="utf-8")
        if result.is_finished:
            self.journal.unlink(missing_ok=True)
