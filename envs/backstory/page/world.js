const { parts, turns, keys, tile, powers, ships, wars, events, passages, standings, hoards, start } = await unpack();

const capital = (text) => text[0].toUpperCase() + text.slice(1);
const spaced = (name) => name.replaceAll("_", " ");
const spoilers = () => byId("spoilers").checked;
const mayShow = (event) => spoilers() || !event.secret;
const shipName = (id) => capital(ships.find((ship) => ship.id === id).name);
const change = (event) => (event.change ? ` (relationship\u00a0${event.change > 0 ? "+" : ""}${+event.change.toFixed(2)})` : "");

const effects = events.map(() => []);
for (const event of events) for (const cause of event.why.causes) effects[cause].push(event.id);

let chosen = null; // The event whose five Ws are shown.
let lines = new Map(); // The story's lines, by event id.

function fillFilters() {
  for (const [id, power] of Object.entries(powers)) {
    byId("faction").append(new Option(`${power.sign} ${power.name}`, id));
    const own = ships.filter((ship) => ship.owner === id);
    const options = own.map((ship) => new Option(`${capital(ship.name)}, ${ship.fate}`, ship.id));
    if (own.length) byId("ship").append(make("optgroup", { label: power.name }, options));
  }
  byId("war").append(...wars.map((war, number) => new Option(`${war.name}, turn ${war.began}`, number)));
}

// A test for events, or null if no filter is set.
function currentFilter() {
  const [faction, ship, war] = ["faction", "ship", "war"].map((id) => byId(id).value);
  const ofWar = war && new Set(wars[war].events);
  const passes = (event) =>
    (!faction || event.who.includes(faction)) && (!ship || event.ships?.includes(Number(ship))) && (!war || ofWar.has(event.id));
  return faction || ship || war ? passes : null;
}

function eventLink(event, className, ...children) {
  // The address may be this event's already, and the slider somewhere else.
  return make("a", { className, href: `#event=${event.id}`, onclick: () => choose(event) }, children);
}

function storyLine(event, text, secret) {
  const words = make("span", {}, text, spoilers() && secret && make("span", { className: "secret-words" }, secret));
  return eventLink(event, event.secret ? "line secret" : "line", make("small", {}, `Turn ${event.when}`), words);
}

function chapter(passage, passes) {
  const everything = byId("detail").value === "all";
  const shown = events
    .slice(passage.span[0], passage.span[1] + 1)
    .filter((event) => (everything || event.id in passage.lines) && mayShow(event) && (!passes || passes(event)));
  if (passes && !shown.length) return null;
  for (const event of shown) {
    const [told, secret] = passage.lines[event.id] ?? [];
    lines.set(event.id, storyLine(event, everything ? event.text + change(event) : told, secret));
  }
  const heading = make("h2", {}, passage.heading, make("small", {}, passage.turns));
  return make("section", {}, heading, make("p", {}, passage.summary), shown.map((event) => lines.get(event.id)));
}

function hoardSection(passes) {
  const found = hoards.filter((hoard) => !passes || passes(events[hoard.event]));
  const told = found.map(({ event, title, clues }) => [
    storyLine({ ...events[event], secret: true }, title),
    clues.map((clue) => make("div", { className: "line muted" }, make("small", {}, "Clue"), clue)),
  ]);
  const none = !found.length && make("p", {}, passes ? "None under these filters." : "This history left none.");
  return make("section", { id: "hoards" }, make("h2", {}, "Treasures and Clues"), told, none);
}

function showStory() {
  const passes = currentFilter();
  lines = new Map();
  const chapters = passages.map((passage) => chapter(passage, passes));
  const more = byId("detail").value === "story" ? " Try showing every event." : "";
  const nothing = passes && !lines.size && make("p", {}, `Nothing fits these filters.${more}`);
  const ending = !passes && make("section", {}, make("h2", {}, "How Things Stand"), standings.map((line) => make("p", {}, line)));
  byId("story").replaceChildren(make("div", {}, chapters, nothing, ending, spoilers() && hoardSection(passes)));
}

function eventList(ids, className) {
  const row = (event) =>
    mayShow(event)
      ? eventLink(event, `line ${className}`, make("small", {}, `Turn ${event.when}`), event.text + change(event))
      : make("span", { className: "muted" }, "A spoiler.");
  return make("ul", {}, ids.map((id) => make("li", {}, row(events[id]))));
}

function fiveWs(event) {
  const party = ({ name, sign, colour }) => make("span", { className: "party" }, sign && badge(sign, colour), name);
  const aboard = event.ships && make("span", { className: "muted" }, event.ships.map(shipName).join(", "));
  const causes = event.why.causes.length
    ? eventList(event.why.causes, "cause")
    : make("p", { className: "muted" }, "No earlier event led to it: it was a free choice, or chance.");
  const rows = {
    What: event.text + change(event),
    Who: [event.who.map((id) => party(powers[id])), aboard],
    When: `Turn ${event.when}`,
    Where: capital([event.place, `column ${event.where[0]}`, `row ${event.where[1]}`].filter(Boolean).join(", ")),
    Why: [event.why.reason, causes],
    ...(effects[event.id].length && { "Led to": eventList(effects[event.id], "effect") }),
  };
  return make("dl", {}, Object.entries(rows).map(([name, value]) => [make("dt", {}, name), make("dd", {}, value)]));
}

function pin({ where }, radius, colour) {
  return [["var(--night)", 5], [colour, 2.5]].map(([stroke, width]) => {
    const ring = document.createElementNS(byId("pins").namespaceURI, "circle");
    const look = { cx: (where[0] + 0.5) * tile, cy: (where[1] + 0.5) * tile, r: radius, stroke, "stroke-width": width };
    for (const [name, value] of Object.entries(look)) ring.setAttribute(name, value);
    return ring;
  });
}

function showEvent() {
  const open = chosen && mayShow(chosen);
  const hint = chosen ? "This event is a spoiler. The switch at the top shows it." : "Choose a line to see who, what, where, when and why.";
  const heading = open && make("h2", {}, `Event ${chosen.id}: ${spaced(chosen.what)}`, make("a", { href: "#event=none" }, "Close"));
  byId("event").replaceChildren(...(open ? [heading, fiveWs(chosen)] : [make("p", { className: "muted" }, hint)]));
  byId("event").scrollTop = 0;
  const causes = open ? chosen.why.causes.map((id) => events[id]).filter(mayShow) : [];
  byId("pins").replaceChildren(...causes.flatMap((cause) => pin(cause, 7, "var(--text)")), ...(open ? pin(chosen, 15, "var(--gold)") : []));
  byId("story").querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (open && lines.has(chosen.id)) {
    lines.get(chosen.id).setAttribute("aria-current", "true");
    reveal(byId("story"), lines.get(chosen.id));
  }
}

function showTurn(turn) {
  const pictures = turns[turn - 1];
  for (const id of ["map", "powers"]) showPicture(byId(id), parts, pictures[id]);
  spoilers() ? showPicture(byId("treasures"), parts, pictures.treasures) : byId("treasures").replaceChildren();
  showPicture(byId("key"), parts, keys[Number(spoilers())]);
  byId("pins").setAttribute("viewBox", byId("map").firstChild.getAttribute("viewBox"));
}

const goTo = makePlayer((turn) => {
  showTurn(turn);
  const latest = [...lines.keys()].findLast((id) => events[id].when <= turn);
  if (latest !== undefined && chosen?.when !== turn) reveal(byId("story"), lines.get(latest));
});

function choose(event) {
  chosen = event ?? null;
  if (chosen) goTo(chosen.when);
  showEvent();
}

byId("filters").onchange = ({ target }) => {
  // The story tells of few ships, so a ship's life is read from every event.
  if (target.id === "ship" && target.value) byId("detail").value = "all";
  showStory();
  if (target.id === "war" && target.value) choose(events[wars[target.value].event]);
  else showEvent();
  if (!lines.has(chosen?.id)) byId("story").scrollTop = 0;
};
byId("spoilers").onchange = () => {
  showStory();
  showEvent();
  showTurn(byId("slider").valueAsNumber);
};
const followAddress = () => choose(events[location.hash ? numberInAddress("event") : start]);
addEventListener("hashchange", followAddress);

fillFilters();
showStory();
goTo(turns.length);
byId("story").scrollTop = 0;
followAddress();
