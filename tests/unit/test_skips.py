"""CI fails a test that is skipped for a missing tool, and no other."""
import sys

import pytest

from support.product import SOURCE

HEAD = "import pytest\nfrom support.skips import not_here\n"
OTHER_TEST = "def test_other(): pass\n"


@pytest.mark.parametrize("text, fails", [
    ("def test(): pytest.skip('needs Pure Data')", True),
    ("@pytest.mark.skipif(True, reason='built without Avahi')\ndef test(): pass", True),
    ("pytest.importorskip('no_such_module')", True),
    ("def test(): pytest.skip(not_here('this kernel has no IPv6'))", False)])
def test_a_skip_fails_only_for_a_missing_tool(product, text, fails):
    def passes(required):
        env = {**product.env, "PYTHONPATH": str(SOURCE / "tests"), "TERRASONG_REQUIRE_TOOLS": required,
               "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return product.run(sys.executable, "-m", "pytest", "-p", "support.skips", env=env, cwd=product.folder).returncode == 0

    (product.folder / "test_skipping.py").write_text(HEAD + text + "\n")
    (product.folder / "test_other.py").write_text(OTHER_TEST)
    assert passes("") and passes("1") != fails
