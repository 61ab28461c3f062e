import pytest
from hypothesis import settings

from graphnlp_core import annotate
from tests.helpers import HARBOUR

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def page_of_text():
    return annotate(HARBOUR)
