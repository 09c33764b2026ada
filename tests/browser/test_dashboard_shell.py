"""What holds in every view: safe text, sign-in, themes, the keyboard, phones and failures."""

from selenium.webdriver import Keys

import pictures
from browser import PHONE
from contract import ROOT

MARKUP = "<img src=x onerror=alert(1)>"
VIEWS = ["Overview", "Vectors", "Robots", "Ask", "Teach", "Review", "History", "Settings"]


def go_to(browser, view):
    browser.click(f"#views .to-{view.lower()}")
    browser.see(view, "h1")


def test_every_file_is_served_as_it_is_and_only_its_own_scripts_may_run(server):
    for path in (ROOT / "clients/dashboard").iterdir():
        if path.name != "part.am":
            assert server.get(f"/dashboard/{path.name}") == path.read_bytes()
    policy = server.request("GET", "/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "require-trusted-types-for 'script'" in policy
    assert "unsafe" not in policy and "http" not in policy


def test_markup_in_names_is_text_everywhere(browser, visit, lab, tmp_path):
    def shows(*selectors):
        for selector in selectors:
            browser.see(MARKUP, selector)
        assert not browser.run("return document.querySelector('img[src=x], [onerror]')")

    lab.patch(json={"review": True, "strictness": 1})
    for views in (range(4), range(4, 8)):
        lab.teach(pictures.frames(["kitchen"], views, label=MARKUP, name=MARKUP,
                                  pose={"x": 1, "y": 2}) + pictures.frames(["office"], views),
                  robot=MARKUP, sequence=MARKUP)
    assert lab.predict(pictures.picture("hall"), robot=MARKUP)["place"] is None
    lab.patch(json={"strictness": 0})
    for view in range(6):
        lab.predict(pictures.picture("kitchen", view), robot=MARKUP)
    (tmp_path / MARKUP).mkdir()
    (tmp_path / MARKUP / "1.jpg").write_bytes(pictures.picture("kitchen"))

    browser.open(lab.daemon.url)
    assert MARKUP in browser.run("return [...document.querySelectorAll('.stripe span')]"
                                 ".map((span) => span.title).join()")
    visit(lab)
    shows(".matrix", ".advice")
    go_to(browser, "Vectors")
    browser.choose("#filter-place", MARKUP)
    browser.see("Delete these")
    shows(".tile", "#filter-place", "#filter-robot")
    assert MARKUP in browser.chart("positions")
    browser.click(".tile")
    assert browser.see(MARKUP, "dialog").count(MARKUP) == 4
    browser.press("Erase")
    shows("dialog:last-of-type")
    visit(lab, "robots")
    shows(".room h3", ".robot", "td")
    go_to(browser, "Ask")
    browser.drop(tmp_path / MARKUP)
    shows(".answer", ".candidates", ".card > header")
    go_to(browser, "Teach")
    browser.drop(tmp_path / MARKUP)
    assert browser.find(".groups input").get_property("value") == MARKUP
    go_to(browser, "Review")
    shows(".tile")
    go_to(browser, "History")
    shows("td")
    browser.press("Batch 2")
    browser.press("Retract")
    shows("dialog:first-of-type td", "dialog:last-of-type:not(:first-of-type) td")
    visit(lab, "settings")
    browser.press(f"Rename {MARKUP}")
    browser.type("dialog input", f"{MARKUP}/?#")
    browser.press("Continue")
    browser.press("Rename")
    browser.see(f"{MARKUP}/?#", "main td")
    shows()


def test_a_shared_link_opens_after_signing_in(own_server, browser, visit):
    lab = own_server.create()
    lab.teach(pictures.frames())
    secret = own_server.create_admin_token()
    visit(lab, "vectors?place=office")
    browser.type("[name=secret]", "wrong")
    assert browser.errors() == []
    browser.press("Sign in")
    browser.see("not known", ".problem")
    browser.expect_refusal("/whoami")
    browser.type("[name=secret]", f" {secret} ")
    browser.press("Sign in")
    browser.count(".tile img", len(lab.items("/vectors", place="office")))
    go_to(browser, "Robots")
    browser.see("Live", ".badge")
    assert secret not in browser.driver.current_url
    assert browser.run("return localStorage.length") == 0
    browser.press("Sign out (admin)")
    browser.see("Sign in", "h1")
    assert browser.run("return sessionStorage.length") == 0


def test_a_reader_is_offered_no_changes_and_is_signed_out_when_revoked(own_server, browser, visit):
    lab = own_server.create()
    lab.teach(pictures.frames())
    own_server.create_admin_token()
    reader = own_server.post("/v1/tokens", json={"role": "read"})
    visit(lab, "teach")
    browser.click("[name=lasting]")
    browser.type("[name=secret]", reader["token"] + Keys.ENTER)
    browser.see("This view needs the role “teach”")
    assert browser.texts("#views a") == ["Overview", "Vectors", "Robots", "Review", "History"]
    browser.run("sessionStorage.clear()")
    visit(lab, "history?open=1")
    assert browser.texts("dialog footer") == ["See its vectors"]
    assert not browser.texts(".versions button")
    own_server.delete(f"/v1/tokens/{reader['id']}")
    browser.see("revoked", ".sign-in .problem")
    browser.expect_refusal("/v1/environments/lab")


def test_the_theme_follows_the_system_until_one_is_chosen(browser, visit, taught):
    def expect(theme):
        browser.until(lambda: browser.run(
            "return getComputedStyle(document.body).colorScheme") == theme, theme)
        dot, series = browser.run("""
            const {label, borderColor} = Chart.getChart(arguments[0]).data.datasets[0];
            const place = document.querySelector(`.place[title=${label}]`);
            return [getComputedStyle(place).getPropertyValue("--colour"), borderColor]""",
                                  browser.canvas("positions"))
        assert dot == series
        return dot

    visit(taught, "vectors")
    light = expect("light")
    browser.prefer("dark")
    assert expect("dark") != light
    browser.press("Switch between light and dark")
    visit(taught, "vectors")
    assert expect("light") == light


def test_the_keyboard_reaches_a_vector_and_comes_back(browser, visit, taught):
    def focused():
        return browser.run("const e = document.activeElement; return e.ariaLabel ?? e.textContent")

    def tab_to(name):
        for _ in range(20):
            browser.keys(Keys.TAB)
            if focused() == name:
                assert browser.run(
                    "return getComputedStyle(document.activeElement).outlineStyle") == "solid"
                return
        raise AssertionError(f"the keyboard does not reach {name}")

    vector = taught.items("/vectors")[-1]
    tile = f"Vector {vector['id']}, {vector['place']}"
    visit(taught)
    tab_to("Vectors")
    browser.keys(Keys.ENTER)
    browser.see("Vectors", "h1")
    tab_to(tile)
    browser.keys(Keys.ENTER)
    tab_to("Erase")
    browser.keys(Keys.ENTER)
    browser.see("Erase for good")
    assert focused() == "Cancel"
    for left in (1, 0):
        browser.keys(Keys.ESCAPE)
        browser.until(lambda: len(browser.texts("dialog")) == left, "the dialog to close")
    assert focused() == tile


def test_every_view_fits_a_phone_however_long_the_names(browser, visit, taught):
    taught.teach(pictures.frames(["store"], label="W" * 200) + pictures.frames(views=[9]),
                 robot="R" * 200)
    taught.predict(pictures.picture("store"), robot="R" * 200)
    browser.resize(*PHONE)
    visit(taught)
    for view in VIEWS:
        go_to(browser, view)
        assert browser.run("const root = document.documentElement;"
                           "return root.scrollWidth - root.clientWidth") == 0, view
    assert browser.find("#views").rect["y"] > PHONE[1] - 80


def test_empty_and_failed_views_say_what_to_do(own_server, browser, visit):
    browser.open(own_server.url)
    browser.see("No environments yet")
    lab = own_server.create()
    visit(lab)
    for view in ("Overview", "Vectors", "Ask", "History"):
        go_to(browser, view)
        browser.see("Teach it", ".empty a")
    browser.open(f"{own_server.url}/#/nowhere")
    browser.see("nowhere", ".empty")
    browser.expect_refusal("/nowhere")
    browser.press("See all environments")
    browser.find("a.environment")

    own_server.stop()
    browser.see("The server is not answering", "#offline")
    browser.click("a.environment")
    browser.see("check that toposd is running", ".empty")
    own_server.start()
    browser.press("Try again")
    browser.see("Overview", "h1")
    browser.expect_refusal("net::ERR_")
