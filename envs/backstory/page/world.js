// Shows what the address asks for, and writes the reader's choices into it.
const FILTERS = ["show", "faction", "ship", "war"];
const KINDS = { event: [events, aboutEvent], person: [people, aboutPerson], hook: [hooks, aboutHook], clue: [clues, aboutClue] };

let chosen = null; // What the panel is about, or null while it is closed.
let listedFor = null; // The filters that the list was written for.
let lastLine = null; // The link in the list that had the focus last. Closing the panel returns to it.

function fillFilters() {
  for (const [id, power] of Object.entries(powers)) {
    byId("faction").append(new Option(`${power.sign} ${power.name}`, id));
    const own = ships.filter((ship) => ship.owner === id);
    const options = own.map((ship) => new Option(`${capital(ship.name)}, ${ship.fate}`, ship.id));
    if (own.length) byId("ship").append(make("optgroup", { label: power.name }, options));
  }
  byId("war").append(...wars.map((war, number) => new Option(`${war.name}, turn ${war.began}`, number)));
}

function showList() {
  const wanted = `${FILTERS.map((id) => byId(id).value)} ${spoilers()}`;
  if (wanted !== listedFor) {
    byId("story").replaceChildren(make("div", {}, listed()));
    byId("story").scrollTop = 0;
    [listedFor, lastLine] = [wanted, null];
  }
  const links = [...byId("story").querySelectorAll("a")];
  const current = chosen && [...links, lastLine].findLast((link) => link?.opens === chosen.name);
  byId("story").querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (current) {
    current.setAttribute("aria-current", "true");
    reveal(byId("story"), current);
  }
  makeStop(byId("story"), current ?? lastLine ?? links[0]);
}

function showPanel() {
  const panel = byId("event");
  panel.hidden = !chosen;
  if (!chosen) return panel.replaceChildren();
  const heading = make("h2", {}, chosen.title, make("button", { id: "close", onclick: close, title: "Close (Escape)" }, "Close"));
  const rows = Object.entries(chosen.rows).map(([name, value]) => value && [make("dt", {}, name), make("dd", {}, value)]);
  panel.replaceChildren(heading, make("dl", {}, rows));
  panel.scrollTop = 0;
  makeStop(panel, panel.querySelector("a"));
}

function close() {
  address.go({ ...NOTHING, turn: byId("slider").value });
}

function showAddress() {
  const [before, hadFocus] = [chosen?.name, byId("event").contains(document.activeElement)];
  const wasReading = hadFocus || byId("story").contains(document.activeElement);
  for (const id of FILTERS) {
    byId(id).value = address.get(id) ?? "";
    if (byId(id).selectedIndex < 0) byId(id).value = "";
  }
  byId("spoilers").checked = address.get("spoilers") === "1";
  const kind = Object.keys(KINDS).find((name) => KINDS[name][0][address.number(name)]);
  const [things, about] = KINDS[kind] ?? [];
  chosen = kind ? { ...about(things[address.number(kind)]), name: `${kind}=${address.number(kind)}` } : null;
  showPanel();
  showList();
  showMap(player.restore(address.number("turn") ?? chosen?.turn ?? turns.length));
  if (chosen && (hadFocus || (wasReading && chosen.name !== before))) {
    byId("event").focus({ preventScroll: true });
  } else if (hadFocus) byId("story").querySelector("a[tabindex='0']")?.focus();
  // In one column the panel is under the map, which may be far above the line that was chosen.
  if (narrow.matches && chosen && chosen.name !== before && !document.activeElement.matches("select")) byId("window").scrollIntoView();
}

// A map that is too small for its names zooms in on whatever is chosen, unless the address says otherwise.
function showMap(turn) {
  const zoomed = (address.get("zoom") ?? (byId("window").offsetWidth < 500 && chosen?.where ? "1" : "0")) === "1";
  byId("zoom").setAttribute("aria-pressed", zoomed);
  if (zoomed) byId("window").tabIndex = 0;
  else byId("window").removeAttribute("tabindex");
  showTurn(turn);
  markMap(chosen ?? {});
}

// The chapters keep pace with the slider.
function follow(turn) {
  address.keep({ turn });
  showTurn(turn);
  const dated = [...byId("story").querySelectorAll(".chapter a")];
  const latest = dated.findLast((link) => events[link.opens.split("=")[1]].when <= turn);
  if (latest && chosen?.turn !== turn) reveal(byId("story"), latest);
}

const address = makeAddress(showAddress);
const player = makePlayer(address, follow);
for (const id of ["story", "event"]) walkByKeys(byId(id));
byId("story").addEventListener("focusin", ({ target }) => target.matches("a") && (lastLine = target));
byId("filters").onchange = ({ target: { id, value } }) => {
  const isStory = !byId("show").value;
  // The story tells of few ships, so a ship's life is read from every event.
  const more = id === "ship" && isStory ? { show: "all" } : id === "war" && value ? { ...NOTHING, event: wars[value].event } : {};
  address.go({ [id]: value, ...(value && more) });
};
byId("spoilers").onchange = () => address.go({ spoilers: spoilers() ? 1 : null });
byId("zoom").onclick = () => {
  address.keep({ zoom: Number(!isZoomed()) });
  showMap(byId("slider").valueAsNumber);
};
addEventListener("keydown", ({ key }) => key === "Escape" && chosen && close());
let width = innerWidth; // A phone's height changes as it scrolls.
addEventListener("resize", () => width !== innerWidth && (width = innerWidth) && showMap(byId("slider").valueAsNumber));

fillFilters();
if (!location.hash && start !== null) address.keep({ event: start });
showAddress();
