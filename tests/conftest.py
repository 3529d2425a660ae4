from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from bsnlp_ner import Pipeline
from bsnlp_ner.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the public corpora in ../shared")
    return folder


@pytest.fixture(scope="session")
def pipeline():
    return Pipeline.load()


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[1] / "examples"


@pytest.fixture(scope="session")
def cli():
    """Runs the command line in this process. Whatever would be a traceback fails the test."""

    def run(*arguments, input=None):
        return CliRunner().invoke(main, [*map(str, arguments)], input, catch_exceptions=False)

    return run
