import io
import time

import pytest

from freebooter.envs.core.jit.notices import Progress, announce


def test_a_games_kernels_share_one_line_until_one_is_compiled_again(tmp_path, capsys):
    for kernel in ("toy", "toy-matches", "toy-expert", "other", "toy", "toy-matches"):
        announce(kernel, tmp_path)
    assert [line.split()[2] for line in capsys.readouterr().err.splitlines()] == ["toy;", "other;", "toy;"]


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_is_one_line_that_only_a_terminal_gets(terminal, monkeypatch):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr("sys.stderr", stream)
    monkeypatch.setattr("freebooter.envs.core.jit.notices._REDRAW_SECONDS", 0.001)
    with Progress("toy") as progress:
        progress.count()
        progress.count()
        give_up = time.monotonic() + (10 if terminal else 0.05)
        while "2 rules" not in stream.getvalue() and time.monotonic() < give_up:
            time.sleep(0.001)
    shown = stream.getvalue()
    assert ("\rcompiling toy: 2 rules, " in shown and shown.endswith(" \r")) if terminal else not shown
    assert "\n" not in shown
