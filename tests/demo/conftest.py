import pytest
from playwright.sync_api import expect

from wsmd_metric.demo import launch

expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def address(default, small):
    served = launch(block=False)
    assert served.local_url.startswith("http://127.0.0.1:")
    yield served.local_url
    served.close()


@pytest.fixture(scope="module")
def usual_context(browser):
    """Its cache spares each visit the loading of Gradio's scripts."""
    return browser.new_context()


@pytest.fixture
def visit(address, usual_context):
    pages = []

    def open_page(viewport=None, color_scheme=None, tab="Two texts"):
        pages.append(page := usual_context.new_page())
        page.emulate_media(color_scheme=color_scheme)
        if viewport:
            page.set_viewport_size(viewport)
        page.goto(address)
        expect(page.get_by_role("button", name="Check", exact=True)).to_be_visible()
        if tab:
            page.get_by_role("tab", name=tab).click()
        return page

    yield open_page
    for page in pages:  # an open page keeps the processor busy
        page.close()
