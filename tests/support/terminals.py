"""The `freebooter` command in a pseudo-terminal of 80 by 24, driven as a person would."""

import os
import pty
import re
import select
import subprocess
import sys
import termios

_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_CLEAR = "\x1b[2J"
_PATIENCE = 300  # Seconds. The first use of a game compiles it.
CTRL_C, CTRL_D = "\x03", "\x04"
# Opening the terminal by name makes it the new session's own, so that Ctrl-C sends its signal.
_START = "import os; os.close(os.open(os.ttyname(0), os.O_RDWR)); from freebooter.cli import main; main()"


class Terminal:
    """`raw` is what was last written, and `screen` what a person then sees."""

    def __init__(self, folder, *arguments, **environment):
        self._ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (24, 80))
        inherited = {key: os.environ[key] for key in os.environ.keys() - {"COLUMNS", "LINES", "NO_COLOR"}}
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, *map(str, arguments)],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            cwd=folder,
            env=inherited | {"TERM": "xterm", "PYTHONUTF8": "1"} | environment,
            start_new_session=True,
        )
        os.close(theirs)
        self._read()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        os.close(self._ours)

    def type(self, line):
        os.write(self._ours, (line if isinstance(line, bytes) else line.encode()) + b"\n")
        self._read()
        lines = self.screen.splitlines()
        assert lines[-1] == "> ", self.screen
        assert len(lines) <= 24, self.screen
        assert max(map(len, lines)) < 80, self.screen
        return self.screen

    def leave(self, keys):
        """Gives the exit status."""
        os.write(self._ours, keys.encode())
        # Python's readline misses a signal that comes in the instant before it waits for a key.
        while keys == CTRL_C and not select.select([self._ours], [], [], 3)[0]:
            os.write(self._ours, keys.encode())
        self._read(to_the_end=True)
        return self._process.wait(_PATIENCE)

    def _read(self, to_the_end=False):
        written = b""
        while to_the_end or not _ESCAPES.sub("", written.decode(errors="replace")).endswith("\n> "):
            assert select.select([self._ours], [], [], _PATIENCE)[0], written
            try:
                more = os.read(self._ours, 1 << 16)
            except OSError:  # Linux's way to say that the other side has closed.
                more = b""
            if not more:
                break
            written += more
        self.raw = written.decode(errors="replace").rpartition(_CLEAR)[2]
        self.screen = _ESCAPES.sub("", self.raw).replace("\r", "")
