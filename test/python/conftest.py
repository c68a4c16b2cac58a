import gc

import pytest
from harness import execution_levels


def pytest_addoption(parser):
    parser.addoption("--sweep", action="store_true", help="also run the long sweeps")


def pytest_configure(config):
    config.addinivalue_line("markers", "sweep: a long test, run only with --sweep")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--sweep"):
        items[:] = [item for item in items if "sweep" not in item.keywords]


def pytest_collection_finish():
    gc.freeze()  # All that has been loaded stays, so no collection need look at it again.
    gc.set_threshold(10_000)


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(f"targets ran: {execution_levels()}")
