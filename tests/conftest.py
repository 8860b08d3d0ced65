import gc
import os
import shutil
import signal
from functools import cache

import pytest
from playwright.sync_api import sync_playwright

from projects import Project

# Two test processes that each spin a thread a core slow each other's boosting down.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# At its usual 700, the collector goes through the libraries' objects again and again.
gc.set_threshold(50_000)
PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}
NO_HOSTS = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
OFFLINE = {
    "chromium": {"args": ["--disable-background-networking", NO_HOSTS]},
    "firefox": {"channel": "moz-firefox", "firefox_user_prefs": {"network.dns.disabled": True}},
}
LONGEST_FIRST = "test_demo.py workflow tracking library release models report studies evaluation"


def pytest_configure(config):
    # MLflow gives this warning when it is imported.
    config.addinivalue_line("filterwarnings", "ignore:.*Any type hint is inferred")


def pytest_collection_modifyitems(items):
    """The long files go first, so that two processes finish together."""
    names = LONGEST_FIRST.split()
    items.sort(key=lambda item: [name not in item.path.parts[-2:] for name in names])


@pytest.fixture(autouse=True)
def _heed_ctrl_c():
    """A test run in the background ignores SIGINT, and so would the commands that it starts."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture(autouse=True, scope="session")
def _state_outside_the_home(tmp_path_factory):
    """A saved custom estimator leaves a record in the user's state, and libraries a cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "étude 1")


@pytest.fixture(scope="session")
def browsers():
    """Gives the system's browser of a name, which starts when it is first asked for."""

    @cache
    def launched(name):
        if (program := next(filter(None, map(shutil.which, PROGRAMS[name])), None)) is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return getattr(playwright, name).launch(executable_path=program, **OFFLINE[name])

    with sync_playwright() as playwright:
        yield launched


def _tab(browser):
    """A page in a real browser. Its `problems` collects errors, and `requests_made` addresses."""
    page = browser.new_page()
    page.set_default_timeout(120_000)
    page.problems, page.requests_made = [], []
    page.on("pageerror", lambda error: page.problems.append(str(error)))
    page.on("dialog", lambda dialog: (page.problems.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda line: line.type == "error" and page.problems.append(line.text))
    page.on("request", lambda request: page.requests_made.append(request.url))
    yield page
    page.close()


@pytest.fixture(params=PROGRAMS)
def browser(browsers, request):
    return browsers(request.param)


@pytest.fixture
def tab(browser):
    yield from _tab(browser)


@pytest.fixture
def chromium_tab(browsers):
    """For printing, which only Chromium can be asked to do, and for tests of a whole run."""
    yield from _tab(browsers("chromium"))
