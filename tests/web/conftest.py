from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.programs import chromium
from tests.web.helpers import LAN_NAME, PATIENCE_SECONDS


# Not for the whole session: Playwright's event loop would be in the way of other tests' own.
@pytest.fixture(scope="module")
def browser():
    path = chromium()
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        rule = f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1"
        yield playwright.chromium.launch(executable_path=path, args=[rule])


@pytest.fixture
def visit(browser):
    """Opens pages in one browser profile. None may throw, or ask for anything from elsewhere."""
    size = {"width": 800, "height": 450}  # the pages scale, and fewer pixels draw faster
    context = browser.new_context(viewport=size, locale="en-GB", reduced_motion="reduce")
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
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
