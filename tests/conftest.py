"""Fixtures, and the collection of cmocka programs: unit/NAME.c is run as the build's tests/unit/NAME."""
import subprocess

import pytest

from support.browser import Browser
from support.jack import JackServer
from support.product import BUILD, Product

pytest_plugins = ["support.skips", "support.namespace"]


@pytest.fixture
def product(tmp_path):
    with Product(tmp_path) as made:
        yield made


@pytest.fixture
def jack(product):
    """A private JACK server, not yet started."""
    with JackServer(product) as server:
        yield server


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    made = Browser(tmp_path_factory.mktemp("profile"))
    yield made
    made.driver.quit()


@pytest.fixture
def browser(chromium):
    """The module's Chromium. An error in its console fails the test."""
    yield chromium
    chromium.driver.get("about:blank")
    assert [error for error in chromium.errors() if "net::ERR_" not in error] == []


class CmockaProgram(pytest.Item):
    def runtest(self):
        program = BUILD / "tests" / self.path.parent.name / self.path.stem
        done = subprocess.run([program], capture_output=True, text=True, errors="replace", timeout=600)
        if done.returncode:
            pytest.fail(done.stdout + done.stderr, pytrace=False)

    def reportinfo(self):
        return self.path, 0, self.name


class CmockaSource(pytest.File):
    def collect(self):
        yield CmockaProgram.from_parent(self, name=self.path.stem)


def pytest_collect_file(file_path, parent):
    if file_path.suffix == ".c" and file_path.parent.name in ("unit", "property"):
        return CmockaSource.from_parent(parent, path=file_path)
    return None
