from urllib.parse import urlsplit

import pytest

from tests.web.helpers import LAN_NAME, MARK_WAITING, PATIENCE_SECONDS, VIEWPORT


@pytest.fixture
def screen():
    return {"viewport": VIEWPORT}


@pytest.fixture
def visit(browser, screen):
    """Opens pages in one browser profile. None may throw, or ask for anything from elsewhere."""
    context = browser.new_context(**screen, locale="en-GB", reduced_motion="reduce")
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    context.add_init_script(MARK_WAITING)
    errors, hosts = [], set()
    context.on("weberror", lambda error: errors.append(error.error))
    context.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
    context.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))

    def open_page(url, before=None):
        page = context.new_page()
        if before:
            before(page)
        page.goto(url)
        return page

    yield open_page
    context.close()
    assert errors == []
    assert hosts <= {"127.0.0.1", LAN_NAME, None}
