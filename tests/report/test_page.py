"""The HTML page, in a real browser."""

import shutil

import pytest
from helpers import shell, sided, stated

pytestmark = pytest.mark.browser
HOSTILE = "</script><script>window.hacked=1</script><svg onload=window.hacked=1><!--"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PHONE = {"width": 390, "height": 800}
LONG = "Internet Explorer with all of its toolbars switched on"
READERS = [
    stated(["+Kindle"], ["-price"], ["+Kindle"], ["-price", "+Kindle"], id="sure", gold={"side": "Kindle"}),
    stated(["+Kindle", "+Kindle", "+Kobo"], id="unsure", gold={"side": "Kobo"}),
    stated(["+Kobo"], id="other", gold={"side": "Kobo"}),
]
# The least contrast between any text and what is behind it, as WCAG defines it.
LEAST_CONTRAST = """() => {
  const paint = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
  const luminance = (colour) => {
    paint.fillStyle = colour;
    paint.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data].map((value) => value / 255)
      .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (each) => {
    const colour = getComputedStyle(each).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(each.parentElement) : colour;
  };
  const hasText = (each) => [...each.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  return Math.min(...[...document.querySelectorAll("main *")].filter(hasText).map((each) => {
    const ratio = luminance(getComputedStyle(each).color) / luminance(behind(each));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def opened(browser, tmp_path):
    page, problems = browser.new_page(), []
    page.on("pageerror", problems.append)
    page.on("request", lambda request: "report.html" in request.url or problems.append(request.url))

    def show(records, command="op-report"):
        shell(f"{command} --format html > report.html", records, cwd=tmp_path)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield show
    page.close()
    assert problems == []


def ids(page):
    return page.locator("article .id").all_inner_texts()


def widths(page, selector):
    return [each.bounding_box()["width"] for each in page.locator(selector).all()]


def test_the_view_survives_back_and_reload(opened):
    from playwright.sync_api import expect

    page = opened(READERS, "op-side --method topic | op-report")
    page.select_option("#side", "Kindle")
    page.check("#mistakes")
    assert ids(page) == ["unsure"]
    page.reload()
    assert (ids(page), page.is_checked("#mistakes"), page.input_value("#side")) == (["unsure"], True, "Kindle")
    page.go_back()
    expect(page.locator("article .id")).to_have_text(["sure", "unsure"])
    assert not page.is_checked("#mistakes")
    page.fill("#confidence", "90")
    assert ids(page) == ["sure"]
    page.go_back()
    page.go_back()
    expect(page.locator("article .id")).to_have_text(["sure", "unsure", "other"])


def test_a_bar_counts_the_posts_that_it_opens(opened):
    page = opened([stated(["-price"], ["+screen"], ["-price"], topics=["Kindle"], id="p")] * 2)
    bar = page.locator("[title^='Kindle price attacked']")
    assert bar.inner_text() == "2"
    bar.click()
    assert page.evaluate("document.activeElement.id") == "posts-heading"
    page.reload()
    assert [text.split() for text in page.locator("article p").all_inner_texts()] == [["price", "…", "price"]] * 2
    page.click("text=Show the whole post")
    assert page.inner_text(":focus p") == "price screen price"


def test_on_a_phone_bars_are_in_proportion_and_every_debate_is_in_reach(opened):
    topics = [LONG, "Opera"]
    posts = [sided(side, topics) for side, count in ((LONG, 41), ("Opera", 52), (None, 7)) for _ in range(count)]
    evidence = [{"kind": "association", "side": LONG, "weight": 1, "text": "extraordinarily"}]
    page = opened([posts[0] | {"evidence": evidence}, *posts[1:], *(sided(None, [f"Claim {n}"]) for n in range(30))])
    page.set_viewport_size(PHONE)
    whole = widths(page, ".shares .track")[0]
    assert [width / whole for width in widths(page, ".shares .bar")] == pytest.approx([0.41, 0.52, 0.07], abs=0.005)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    lines = "(row) => { const range = new Range(); range.selectNode(row.lastChild); return range.getClientRects(); }"
    assert page.locator(".evidence div").evaluate(f"(row) => ({lines})(row).length") == 1
    page.select_option("#debate", "Claim 29")
    page.reload()
    assert page.inner_text("h1") == "Claim 29"


def test_print_keeps_the_bars(opened):
    page = opened([sided("Kindle"), sided("Kobo")])
    page.emulate_media(media="print", color_scheme="dark")
    bar = page.locator(".shares .bar").first
    assert bar.is_visible()
    assert bar.evaluate("(bar) => getComputedStyle(bar).printColorAdjust") == "exact"
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(29, 36, 48)"
    assert not page.is_visible("#search")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_contrast_with_twenty_sides(opened, scheme):
    topics = [f"Make{letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]
    page = opened([stated([f"+{name}", "-price"], topics=topics, side=name) for name in topics])
    page.emulate_media(color_scheme=scheme)
    assert page.locator(".shares .row").count() == 21
    assert page.evaluate(LEAST_CONTRAST) >= 4.5


def test_search_finds_ids_accents_and_quotes_and_marks_them(opened):
    page = opened([{"id": "a17", "text": "I don\u2019t like the [b]Caf\u00e9[/b] at ?a=1&copy=2"}, {"text": "Other"}])
    assert page.inner_text("article p") == "I don't like the Caf\u00e9 at ?a=1&copy=2"
    for query, marked in (("A17", "a17"), ("don\u2019t", "don't"), ("the cafe", "the Caf\u00e9")):
        page.fill("#search", query)
        assert (ids(page), "".join(page.locator("mark").all_inner_texts())) == (["a17"], marked)
    assert page.locator("#overview h2, .shares").count() == 0


def test_shares_over_time_and_reasons(opened):
    reasons = [{"label": "It is light.", "start": 0, "end": 4}]
    posts = [sided("Kindle", id="jan", date="2024-01-05", reasons=reasons), sided("Kobo", id="mar", date="2024-03-09")]
    page = opened(posts, "op-report --by date:month")
    assert page.locator("svg polyline").count() == 3
    assert "do not allow for its errors" in page.inner_text("#overview")
    page.click("text=The figures for each month")
    page.click("[title^='2024-03: Kobo']")
    assert ids(page) == ["mar"]
    page.click(".reasons a")
    assert ids(page) == ["jan"]


def test_long_lists_open_and_evidence_has_a_key(opened):
    evidence = [{"kind": "reader", "side": "Kobo", "weight": 0.1, "text": f"clue {n}"} for n in range(9)]
    posts = [stated([f"+Holder{n}", "+bridge"], side=None, evidence=evidence) for n in range(12)]
    for post in posts:
        holder, opinion = post["opinions"]
        post["opinions"] = [opinion | {"source": {"kind": "phrase", **holder["targets"][0]}}]
    page = opened(posts)
    page.click(".holders .more")
    assert page.locator(".holders .card").count() == 12
    page.click("article >> text=Show 5 more")
    assert page.inner_text(":focus").endswith("clue 4")
    assert "Nothing was enough to give it a side" in page.inner_text("article")
    assert page.locator("#kinds dt").all_text_contents() == ["reader"]


def test_hostile_text_stays_inert(opened):
    topics, reasons = [HOSTILE, "Kobo"], [{"label": HOSTILE, "start": 0, "end": 5}]
    post = stated([f"+{HOSTILE}"], id=HOSTILE, debate=HOSTILE, topics=topics, side=HOSTILE, reasons=reasons)
    page = opened([post], "op-report --by id")
    assert HOSTILE in page.inner_text("article p")
    assert page.inner_text("h1") == HOSTILE
    assert (page.evaluate("window.hacked"), page.locator("svg").count()) == (None, 0)


def test_many_posts_and_those_left_out(opened):
    page = opened([sided("Kindle")] * 1005, "op-report --max-posts 1000")
    assert page.inner_text("#count") == "Showing 50 of 1,000 posts"
    assert "leaves out the last 5 posts" in page.inner_text("#overview")
    page.click("#more")
    assert len(ids(page)) == 250


def test_an_association_table(opened):
    page = opened([stated(["+Kindle"], ["+screen"])], "op-mine | op-report")
    assert "screen praised" in page.inner_text(".card")
