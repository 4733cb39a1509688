"""What a visitor does on the page."""

from playwright.sync_api import expect

from tests.support import read_csv


def press(page, name):
    page.get_by_role("button", name=name).click()


def control(page, label):
    return page.get_by_label(label, exact=True)


def choose(page, label, option):
    """Within the control's own list, since another one may still be fading out."""
    box = control(page, label)
    box.click()
    options = page.locator(f"#{box.get_attribute('aria-controls')}")
    options.get_by_role("option", name=option, exact=True).click()
    page.keyboard.press("Escape")
    expect(options).to_be_hidden()


def upload(page, path):
    page.get_by_role("tab", name="File").click()
    page.locator("#upload input[type=file]").set_input_files(path)


def downloaded(page):
    with page.expect_download(timeout=90_000) as download:
        page.locator("#download a").click(timeout=90_000)
    return read_csv(download.value.path())
