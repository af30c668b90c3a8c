"""axe-core on every page, and a visit by keyboard alone."""

from axe_playwright_python.base import AXE_SCRIPT

from benchmarks.pages import Tab, page_urls
from tests.records.builders import add_visit, add_wound, ago, chart, upload
from woundtrack.dashboard import routes

STREAMLITS_OWN = {
    "presentation-role-conflict": "Its uploader gives a label to a box that it calls presentation.",
}

# Text that is fading in would be judged at half its contrast.
IS_STILL = """() => !document.querySelector('[data-stale="true"]')
  && document.getAnimations().every((one) => one.playState !== "running")"""
RUN_AXE = """async (skipped) => {
  const rules = Object.fromEntries(skipped.map((rule) => [rule, { enabled: false }]));
  const { violations } = await axe.run({ rules, preload: false, resultTypes: ["violations"] });
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}"""
FOCUS_SHOWS = """() => {
  const focused = document.activeElement;
  const { x, y, width, height } = focused.getBoundingClientRect();
  const isClear = focused.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  const isRinged = getComputedStyle(focused).outline.endsWith("solid 2px");
  return isClear && (isRinged || focused.matches("input"));
}"""


def faults(page):
    page.wait_for_function(IS_STILL)
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    return page.evaluate(RUN_AXE, list(STREAMLITS_OWN))


def test_axe_finds_no_fault_of_ours(clinic, site, page, signed_in):
    wound = add_wound(clinic, wound_type="pressure", position={"view": "back", "x": 0.4, "y": 0.9})
    add_visit(clinic, wound, ago(7), 20, exudate="light")
    add_visit(clinic, wound, ago(0), 30, infection_signs=("pus",))
    urls = page_urls(chart(clinic, wound))
    urls["Unconfirmed visit"] = routes.VISIT.url(visit=upload(clinic, wound, 20, 30).id)
    urls["Edit a wound"] = routes.WOUND.url(wound=wound.id, action="edit")
    tab, found = Tab(page, site), {}
    for name, url in urls.items():
        tab.time(url)
        found[name] = faults(page)
    signed_out = signed_in(None)
    signed_out.page.goto(site)
    found["Sign in"] = faults(signed_out.page)
    assert {name: some for name, some in found.items() if some} == {}


def test_a_visit_by_keyboard_alone(nurse, page, clinic):
    def tab_to(target):
        nurse.waits()
        for _ in range(40):
            page.keyboard.press("Tab")
            if target.evaluate("target => target === document.activeElement"):
                page.wait_for_function(FOCUS_SHOWS)
                return
        raise AssertionError(f"Tab does not reach {target}")

    wound = add_wound(clinic)
    nurse.open(routes.VISIT.url(visit=upload(clinic, wound, 20).id), "New visit")
    tab_to(page.get_by_role("link", name="Worklist"))
    tab_to(nurse.choice("Exudate", "None"))
    page.keyboard.press("Space")
    tab_to(nurse.button("Confirm visit"))
    page.keyboard.press("Enter")
    # The photo has no date, and the refusal leads to that field.
    page.wait_for_selector('input[aria-label="Date of the visit"]:focus')
    page.wait_for_function(FOCUS_SHOWS)
    page.keyboard.type(f"{ago(0):%Y%m%d}")
    tab_to(nurse.button("Confirm visit"))
    page.keyboard.press("Enter")
    nurse.sees("Visit confirmed")
    (visit,) = chart(clinic, wound).visits
    assert (visit.details.day, visit.details.findings.exudate) == (ago(0), "none")
