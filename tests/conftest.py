import os
import signal
import sys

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
    max_examples=3 if os.environ.get("NUMBA_DISABLE_JIT") == "1" else 40,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=300)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--game", metavar="GAME", help="Run only `freebooter check`, on your own game.")


def pytest_configure(config):
    if config.getoption("game"):
        sys.path.append(os.getcwd())


def pytest_generate_tests(metafunc):
    if "checked_game" in metafunc.fixturenames:
        from freebooter.envs import game_names

        own = metafunc.config.getoption("game")
        metafunc.parametrize("checked_game", [own] if own else game_names())


@pytest.hookimpl(tryfirst=True)  # Before -m chooses by marks.
def pytest_collection_modifyitems(config, items):
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
    if config.getoption("game"):
        items[:] = [item for item in items if "checked_game" in item.fixturenames]


@pytest.fixture(autouse=True)
def _own_datasets(monkeypatch, tmp_path_factory, request):
    """No test reads or writes the Minari datasets in the home folder. Minari makes this one if it is used."""
    own = f"minari-{abs(hash(request.node.nodeid))}"
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path_factory.getbasetemp() / own))


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs the command in this process, from an empty folder, and gives (status, stdout, stderr)."""
    from freebooter.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["freebooter", *map(str, arguments)])
        monkeypatch.setattr("sys.path", list(sys.path))
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run


@pytest.fixture(scope="module")  # No wider: playwright holds this thread's event loop, which Dask wants too.
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM", "/usr/bin/chromium"))


@pytest.fixture
def browse(chromium):
    """Opens a file in a tab. The test fails if the console says anything, or a page asks for anything."""
    tab, problems = chromium.new_page(viewport={"width": 1366, "height": 768}, offline=True), []

    def note(request):
        is_opening = request.is_navigation_request() and request.url.startswith("file:")
        problems.extend([] if is_opening or request.url.startswith("data:") else [request.url])

    tab.on("request", note)
    tab.on("console", lambda message: problems.append(message.text))
    tab.on("pageerror", problems.append)

    def open_page(path, fragment=""):
        tab.goto(path.resolve().as_uri() + fragment)
        if tab.locator("script").count():
            tab.wait_for_selector("body[data-ready]")
        return tab

    yield open_page
    tab.close()
    assert problems == []
