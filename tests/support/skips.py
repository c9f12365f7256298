"""A pytest plug-in: with TERRASONG_REQUIRE_TOOLS set, as in CI, a test that lacks a tool or a library fails.

A skip counts as that unless its reason comes from `not_here`.
"""
import os

import pytest

NOT_HERE = "cannot run here: "


def not_here(reason):
    """The reason for a skip that no package would cure: it lies in the kernel, the user, the hardware or a sanitizer."""
    return NOT_HERE + reason


def fail_if_tool_is_missing(report):
    if not os.environ.get("TERRASONG_REQUIRE_TOOLS") or not report.skipped or hasattr(report, "wasxfail"):
        return
    reason = report.longrepr[2]
    if NOT_HERE not in reason:
        report.outcome = "failed"
        report.longrepr = f"{reason}\nInstall what it needs. If no package would help, give the reason with not_here()."


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    fail_if_tool_is_missing((yield).get_result())


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    fail_if_tool_is_missing((yield).get_result())
