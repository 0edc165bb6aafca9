import shutil

import pytest
from helpers import shell, stated

pytestmark = pytest.mark.browser
HOSTILE = "</script><script>window.hacked=1</script><img src=x onerror=window.hacked=1><!--"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture
def opened(tmp_path):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        problems = []
        page.on("pageerror", problems.append)
        page.on("request", lambda request: request.url.endswith("report.html") or problems.append(request.url))

        def show(records, command="op-side --method topic | op-report"):
            shell(f"{command} --format html > report.html", records, cwd=tmp_path)
            page.goto((tmp_path / "report.html").as_uri())
            return page

        yield show
        assert problems == []


def ids(page):
    return page.locator("article > div:first-child .kind").all_inner_texts()


def test_the_filters_and_the_chart(opened):
    page = opened(
        [
            stated(["+Kindle"], ["-price"], id="sure", gold={"side": "Kindle"}),
            stated(["+Kindle", "+Kindle", "+Kobo"], id="unsure", gold={"side": "Kobo"}),
            stated(["+Kobo"], id="other", gold={"side": "Kobo"}),
        ]
    )
    assert page.locator(".shares div").all_inner_texts() == ["Kindle 67%", "Kobo 33%"]
    page.select_option("#side", "Kindle")
    assert ids(page) == ["sure", "unsure"]
    page.check("#mistakes")
    assert ids(page) == ["unsure"]
    page.uncheck("#mistakes")
    page.fill("#confidence", "90")
    assert ids(page) == ["sure"]
    page.click("[title^='price attacked']")
    assert page.locator("article p").all_inner_texts() == ["price"]


def test_hostile_text_stays_inert(opened):
    post = stated(
        [f"+{HOSTILE}", "+Kobo"], id=HOSTILE, debate=HOSTILE, topics=[HOSTILE, "Kobo"], gold={"side": HOSTILE}
    )
    page = opened([post])
    assert HOSTILE in page.inner_text("article p")
    assert page.inner_text("h1") == HOSTILE
    assert (page.evaluate("window.hacked"), page.locator("img").count()) == (None, 0)


def test_ten_thousand_posts_and_those_left_out(opened):
    page = opened([stated(["+Kindle"])] * 10_005, "op-report --max-posts 10000")
    assert page.inner_text("#count") == "Showing 50 of 10,000 posts"
    assert "leaves out the last 5 posts" in page.inner_text("#overview")
    page.click("#more")
    assert len(ids(page)) == 250


def test_an_association_table(opened):
    page = opened([stated(["+Kindle"], ["+screen"])], "op-mine | op-report")
    assert "screen praised" in page.inner_text(".card.side0")
