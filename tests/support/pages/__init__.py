"""What every page must pass in Chromium: it is readable on a phone, and works by keyboard and for anyone."""

import sys
from pathlib import Path

PHONE, DESKTOP = {"width": 390, "height": 844}, {"width": 1366, "height": 768}
AXE = Path(sys.prefix, "node_modules/axe-core/axe.min.js")  # `make test` installs it.
LEAST_TYPE = 10.9  # Pixels: 11, less rounding.

_SMALL_TEXT = """least => {
  const found = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const holder = walker.currentNode.parentElement, text = walker.currentNode.data.trim();
    if (!text || !holder.getClientRects().length) continue;
    const size = parseFloat(getComputedStyle(holder).fontSize) * (holder.getScreenCTM?.().a ?? 1);
    if (size < least) found.push([text, size]);
  }
  for (const chart of document.images) {  // Their least type is 10 points.
    const size = (10 * 4 / 3) * chart.clientWidth / chart.naturalWidth;
    if (!(size >= least)) found.push([chart.alt, size]);
  }
  return found;
}"""
_CUT_TEXT = """() => [...document.querySelectorAll(".picture text")].filter(text => {
  const own = text.getBoundingClientRect();
  const whole = text.closest(".picture > svg").getBoundingClientRect();
  return own.width && (own.left < whole.left - 1 || own.right > whole.right + 1);
}).map(text => text.textContent)"""
_SERIOUS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
  .filter(found => ["serious", "critical"].includes(found.impact))
  .map(found => [found.id, found.nodes[0].html, found.nodes[0].failureSummary])"""
_TAB_STOPS = """() => [...document.querySelectorAll("a[href], button, input, select, [tabindex]")]
  .filter(control => control.tabIndex >= 0 && control.getClientRects().length).length"""


def resize(tab, size):
    """Change the window, and wait until the page has heard of it."""
    tab.set_viewport_size(size)
    tab.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def assert_readable(tab):
    """No text is under 11 pixels or cut off by its picture, and the page does not scroll sideways."""
    assert tab.evaluate(_SMALL_TEXT, LEAST_TYPE) == []
    assert tab.evaluate(_CUT_TEXT) == []
    assert tab.evaluate("document.documentElement.scrollWidth") <= tab.viewport_size["width"]


def assert_accessible(tab, most_stops):
    """Tab stops at no more than `most_stops` places, and axe-core finds nothing serious."""
    assert 0 < tab.evaluate(_TAB_STOPS) <= most_stops
    if not tab.evaluate("'axe' in window"):
        tab.evaluate(AXE.read_text(encoding="utf-8"))
    assert tab.evaluate(_SERIOUS) == []


def assert_fit_for_a_phone(tab, most_stops):
    """Both checks, at 390 pixels."""
    resize(tab, PHONE)
    assert_readable(tab)
    assert_accessible(tab, most_stops)


def assert_rows_keep_their_labels(tab):
    """Scrolled to its far end, each table still shows its first column, which leaves room for the rest."""
    spans = tab.eval_on_selector_all(
        ".scroll",
        """tables => tables.flatMap(table => {
          table.scrollLeft = table.scrollWidth;
          return [...table.querySelectorAll("tr > :first-child")].map(cell => {
            const {left, right} = cell.getBoundingClientRect();
            return [cell.textContent.trim(), left, right];
          });
        })""",
    )
    assert spans
    assert [span for span in spans if not (span[0] and span[1] >= 0 and span[2] < 0.7 * PHONE["width"])] == []
