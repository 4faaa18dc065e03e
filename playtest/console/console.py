"""The dialogue of `freebooter play`: a typed line goes in, and a screen comes out."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from ...envs.core import Agent, Room, UserError
from .layout import LEAST_ROOM, frame, observed, wrapped
from .menus import menu_of, next_word, option_for, spellings, unknown_word_message
from .saves import Saves
from .session import Session

MAX_LINE = 1000
_SHORT = {"?": "help", "h": "hint", "u": "undo", "q": "quit", "exit": "quit"}
_HELP = """\
Type an action's key or its name, and press Enter. A key in [brackets] is allowed. One in (parentheses) is \
not, and typing it tells you why.

  KEY KEY     several in a row, until one is refused or something comes up
  KEY*5       five times; KEY* alone for as long as it can be done
  h, hint     what {bot} would do
  auto        let {bot} do it; auto* plays on until something comes up
  u, undo     take back your last action; the dice will fall the same way
  list        every action here, with its price or why it is not allowed
  log         all that has happened
  look        the numbers that an agent in your seat observes
{pages}  save NAME   keep a copy as NAME.json, to come back to
  q, quit     leave; so do Ctrl-C and Ctrl-D

The game is saved after every move, in {path}
Seed {seed}. Seats: {seats}."""


def _scores(scores: Iterable[tuple[str, float]]) -> str:
    return ", ".join(f"{name} {score:.3f}" for name, score in scores)


class Console:
    """The text interface to a person's game: `enter` takes a typed line, and `screen` shows the result.

    Make one with `new_game` or `resumed_game`.

    Args:
        session: The game in progress.
        saves: Where it is saved after each move.
        bot: The name of the agent that gives hints.
        hints: That agent.
        rivals: In a game for one, the scores of other agents on this seed, by name.

    Attributes:
        session: The game in progress.
        left: Whether the person has typed `quit`.
    """

    def __init__(
        self, session: Session, saves: Saves, bot: str, hints: Agent, rivals: Mapping[str, float]
    ) -> None:
        self.session, self.saves, self.menu, self.left = session, saves, menu_of(session), False
        self._bot, self._hints, self.rivals = bot, hints, rivals
        self._since = session.steps - 1 if saves.begun else 0  # The first step whose news is shown.
        to_beat = f" To beat on this seed: {_scores(rivals.items())}." if rivals else ""
        self._message = (
            "" if session.over else f"Type a key in [brackets], then Enter. ? gives help.{to_beat}"
        )
        self._page: list[str] = []
        self._rest: list[str] = []  # Of that page, below the screen.
        self._unsaved = False
        self._fresh = True  # The line in hand has played nothing yet.
        self._pages: dict[str, Callable[[], list[str]]] = {
            "help": self._help,
            "list": self._listing,
            "log": lambda: ["The latest first:", *reversed(session.news())],
            "look": partial(observed, session),
            **{
                name: partial(page, session.state, session.seat, session.config)
                for name, page in session.game.interface.pages.items()
            },
        }
        self._commands = [*self._pages, "hint", "auto", "undo", "save", "quit"]

    def screen(self, terminal: Room = LEAST_ROOM) -> list[str]:
        """Draw the game, or the page that was asked for, such as the help.

        Args:
            terminal: The width and height to fit, in characters.

        Returns:
            The lines to print.
        """
        if self._page:
            lines, shown = wrapped(self._page, terminal.width), terminal.height - 1
            self._rest = lines[shown:]
            return [
                *lines[:shown],
                "-- Enter shows more, q goes back --" if self._rest else "-- Enter goes back --",
            ]
        message = f"{self.result()} {self._message}".strip()
        return frame(self.session, self.menu, self.session.news(self._since), message, terminal)

    def result(self) -> str:
        """Say how the game ended.

        Returns:
            A line with the ending and the scores, or an empty string while the game goes on.
        """
        session, episode = self.session, self.session.state.episode
        if not session.over:
            return ""
        ending = session.game.endings.name_of(episode.endings[session.seat]).replace("_", " ")
        beaten = any(score > session.scores[session.seat] for score in self.rivals.values())
        won = ". You win" if episode.successes[session.seat] and not beaten else ""
        scores = _scores([*zip(session.names, session.scores, strict=True), *self.rivals.items()])
        return f"GAME OVER: {ending}{won}. Scores: {scores}."

    def enter(self, line: str) -> None:
        """Carry out a typed line, and save whatever it changed.

        Args:
            line: Keys, names of actions, or commands. A mistake is explained on the next screen, and raises
                nothing.
        """
        words = line.lstrip("\ufeff").split()
        closes_page = bool(self._rest) and words in (["q"], ["Q"])
        self._page, self._rest, self._message, self._fresh = [] if words else self._rest, [], "", True
        if len(line) > MAX_LINE:
            self._message = f"A line has at most {MAX_LINE:,} characters."
        elif not closes_page:
            while words and self._carry_out(words):
                pass
            self._autosave()

    def close(self) -> None:
        """Save any move that is not saved yet.

        Raises:
            OSError: If the game cannot be saved anywhere.
        """
        if self._unsaved:
            self.saves.keep(self.session.replay())
            self._unsaved = False

    def _autosave(self) -> None:
        path = self.saves.path
        try:
            self.close()
        except OSError as error:
            self._message = f"The game cannot be saved ({error}). Try save NAME. {self._message}"
        if self.saves.path != path:
            self._message = f"{path} is left alone, and this game is in {self.saves.path}. {self._message}"

    def _carry_out(self, words: list[str]) -> bool:
        """Carry out the first of `words`. Returns whether to go on with the rest."""
        actions = spellings(self.session.game, self.menu)
        word, times = next_word(words, {*actions, *self._commands, *_SHORT})
        command = _SHORT.get(word, word)
        if word in actions or command == "auto":
            return self._repeat(actions.get(word), times, bool(words))
        if command == "undo":
            return self._undo(times)
        if command in self._pages:
            self._page = self._pages[command]()
        elif command == "hint":
            self._message = "" if self.session.over else self._hint()
        elif command == "save":
            self._message = self._save(" ".join(words).strip("'\""))
        elif command == "quit":
            self.left = True
        else:
            self._message = unknown_word_message(word, self.menu, self._commands)
        return False

    def _repeat(self, action: str | None, times: int, more: bool) -> bool:
        """With no action the bot chooses. Whatever was typed ahead stops at a surprise."""
        session = self.session
        for done in range(times):
            if session.over:
                return False
            option = option_for(action or session.advice(self._hints), session.game, self.menu)
            if option.refusal:
                why = f"Stopped after {done}." if done else f"Not allowed: {option.label.replace('_', ' ')}."
                self._message = f"{why} {option.refusal}"
                return False
            if action and option.warning and not self._fresh:
                self._message = "Stopped short. Type it by itself if you mean it."
                return False
            if self._fresh:
                self._since, self._fresh = session.steps, False
            scene, steps, self._unsaved = self.menu.scene, session.steps, True
            session.play(option.action)
            self.menu = menu_of(session)
            if self.menu.scene != scene and session.news(steps):
                dropped = (more or (action and done + 1 < times)) and not session.over
                self._message = "Something came up, so the rest was not played." if dropped else ""
                return False
        return True

    def _undo(self, times: int) -> bool:
        undone = []
        while len(undone) < times and (action := self.session.undo()):
            undone.append(action)
            self._unsaved = True
        if not undone:
            self._message = "There is nothing to take back."
            return False
        self._since, self.menu = self.session.steps, menu_of(self.session)
        last = option_for(undone[0], self.session.game, self.menu).label
        self._message = f"Took back: {last if len(undone) == 1 else f'{len(undone)} actions'}."
        return True

    def _hint(self) -> str:
        option = option_for(self.session.advice(self._hints), self.session.game, self.menu)
        return f"Hint from {self._bot}: {option.line()}."

    def _save(self, name: str) -> str:
        try:
            if name:
                return f"Saved a copy as {self.saves.copy(self.session.replay(), name)}"
            self._unsaved = True
            self.close()
        except UserError as error:
            return str(error)
        except (OSError, ValueError, RuntimeError) as error:  # The last two are for a name that is no path.
            return f"Not saved: {error}"
        return f"Saved in {self.saves.path}"

    def _listing(self) -> list[str]:
        options = sorted(self.menu.shown(), key=lambda option: bool(option.refusal))
        lines = [f"{option.line():<33} {option.refusal or option.warning}".rstrip() for option in options]
        return lines or ["The game is over."]

    def _help(self) -> list[str]:
        session, pages = self.session, ", ".join(self.session.game.interface.pages)
        return _HELP.format(
            bot=self._bot,
            pages=f"  {pages:<11} this game's own pages\n" if pages else "",
            path=self.saves.path,
            seed=session.seed,
            seats=", ".join(f"{seat} {name}" for seat, name in enumerate(session.names)),
        ).splitlines()
