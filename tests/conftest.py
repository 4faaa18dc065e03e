import os
import signal

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # The tests themselves run side by side.
signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background starts deaf to Ctrl-C.

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs the command in this process, from an empty folder, and gives (status, stdout, stderr)."""
    from freebooter.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["freebooter", *map(str, arguments)])
        monkeypatch.setattr("sys.path", list(os.sys.path))
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run
