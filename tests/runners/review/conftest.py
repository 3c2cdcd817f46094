from contextlib import ExitStack

import pytest

import subtroupe


@pytest.fixture
def serve():
    """Starts the server, and returns its page."""
    with ExitStack() as stack:
        settings = lambda: subtroupe.load_settings(ray="none")  # noqa: E731
        yield lambda file=None: stack.enter_context(subtroupe.review(file, settings=settings()))
