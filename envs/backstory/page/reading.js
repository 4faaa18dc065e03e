// The words: the lists that a reader chooses from, and the panel for what is chosen.
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const spaced = (name) => name.replaceAll("_", " ");
const shipName = (id) => capital(ships.find((ship) => ship.id === id).name);
const change = (event) => (event.change ? ` (relationship\u00a0${event.change > 0 ? "+" : ""}${+event.change.toFixed(2)})` : "");
const muted = (...words) => make("p", { className: "muted" }, words);
const secretWords = (secret) => spoilers() && secret && make("span", { className: "secret-words" }, ` ${secret.trim()}`);
const section = (heading, ...children) => make("section", {}, make("h2", {}, heading), children);
const tileWords = (place, [column, row]) => capital(`${place}, column ${column}, row ${row}`);
const NOTHING = { event: null, person: null, hook: null, clue: null, turn: null };

const effects = events.map(() => []);
const presence = people.map(() => []); // The events in which each person had a part.
for (const event of events) {
  for (const cause of event.why.causes) effects[cause].push(event.id);
  for (const [person] of event.people) presence[person].push(event);
}

// `kind` is event, person, hook or clue. The link's `opens` is that and the id, as in event=538.
function linkTo(kind, id, className, ...children) {
  return address.link({ ...NOTHING, [kind]: id }, { className, tabIndex: -1, opens: `${kind}=${id}` }, children);
}

const line = (kind, id, className, margin, ...words) => linkTo(kind, id, `line ${className}`, make("small", {}, margin), make("span", {}, words));
const eventLine = (event, className, ...words) => line("event", event.id, className, `Turn ${event.when}`, words);
const storyLine = (event, text, secret) => eventLine(event, event.secret ? "secret" : "", text, secretWords(secret));
const personLine = ({ id, role, name, text }) =>
  line("person", id, "", capital(role), make("strong", {}, name), text.startsWith(name) ? text.slice(name.length) : `. ${text}`);
const clueLine = (id) => line("clue", id, "clue", clues[id].bearing ? "Clue" : "Rumour", clues[id].text);
const hookLine = (hook) => line("hook", hook.id, "", capital(hook.kind), make("strong", {}, hook.title), `. ${hook.text}`, secretWords(hook.secret));

// A test for events, or null if no filter is set.
function currentFilter() {
  const [faction, ship, war] = ["faction", "ship", "war"].map((id) => byId(id).value);
  const ofWar = war && new Set(wars[war].events);
  const passes = (event) =>
    (!faction || event.who.includes(faction)) && (!ship || event.ships?.includes(Number(ship))) && (!war || ofWar.has(event.id));
  return faction || ship || war ? passes : null;
}

function chapter(passage, passes, everything) {
  const shown = events
    .slice(passage.span[0], passage.span[1] + 1)
    .filter((event) => (everything || event.id in passage.lines) && mayShow(event) && (!passes || passes(event)));
  if (passes && !shown.length) return null;
  const lines = shown.map((event) => {
    const [told, secret] = passage.lines[event.id] ?? [];
    return storyLine(event, everything ? event.text + change(event) : told, secret);
  });
  const heading = [passage.heading, make("small", {}, passage.turns)];
  const told = section(heading, make("p", {}, passage.summary), lines, passage.outcome && make("p", {}, passage.outcome));
  return Object.assign(told, { className: "chapter" });
}

function wholeStory(passes) {
  const chapters = story.passages.map((passage) => chapter(passage, passes, false));
  if (passes) return [chapters, spoilers() && clueList(passes)];
  const turningPoints = story.turning_points.map(([id, text, secret]) => mayShow(events[id]) && storyLine(events[id], text, secret));
  const notable = people.filter((person) => person.notable);
  return [
    section("In Brief", make("p", {}, story.overview), turningPoints),
    chapters,
    section("How Things Stand", story.standings.map((words) => make("p", {}, words))),
    notable.length && section("People", notable.map(personLine)),
    hookList(null),
    spoilers() && clueList(null),
  ];
}

function peopleList(passes) {
  const ship = byId("ship").value;
  const fits = (person) => !passes || (presence[person.id].some(passes) && (!ship || person.ships.includes(Number(ship))));
  return Object.entries(powers).map(([id, power]) => {
    const own = people.filter((person) => person.power === id && fits(person));
    return own.length && (!byId("faction").value || byId("faction").value === id) && section(power.name, own.map(personLine));
  });
}

function hookList(passes) {
  const found = hooks.filter((hook) => !passes || hook.events.some((id) => passes(events[id])));
  return found.length && section("Hooks for Players", found.map(hookLine));
}

function clueList(passes) {
  if (!spoilers()) return section("Treasures and Clues", make("p", {}, "These are spoilers. The switch at the top shows them."));
  const found = hoards.filter((hoard) => !passes || passes(events[hoard.event]));
  const lines = found.map((hoard) => [eventLine(events[hoard.event], "secret", hoard.title), hoard.clues.map(clueLine)]);
  return found.length && section("Treasures and Clues", make("p", {}, "Choose a clue to follow it on the map."), lines);
}

// The sections for what the filters ask for.
function listed() {
  const [show, passes] = [byId("show").value, currentFilter()];
  const everything = () => [story.passages.map((passage) => chapter(passage, passes, true)), spoilers() && clueList(passes)];
  const sections = [({ all: everything, people: peopleList, hooks: hookList, clues: clueList }[show] ?? wholeStory)(passes)];
  const none = passes ? `Nothing fits these filters.${show ? "" : " Try showing every event."}` : "This history left none.";
  return sections.flat(Infinity).some(Boolean) ? sections : make("p", {}, none);
}

function eventList(ids, className) {
  const row = (event) => (mayShow(event) ? eventLine(event, className, event.text + change(event)) : muted("A spoiler."));
  return ids.length && make("ul", {}, ids.map((id) => make("li", {}, row(events[id]))));
}

const cluesOf = (ids) => (spoilers() ? hoards.filter((hoard) => ids.includes(hoard.event)).flatMap((hoard) => hoard.clues) : []);
const clueLinks = (ids) => ids.length && make("ul", {}, ids.map((id) => make("li", {}, clueLine(id))));
const party = ({ name, sign, colour }) => make("span", { className: "party" }, sign && badge(sign, colour), name);
const SPOILER = { title: "A spoiler", rows: { What: "The switch at the top shows it." } };

// Each of these gives the panel's title and rows, the turn to show, and what to mark on the map.
function aboutEvent(event) {
  if (!mayShow(event)) return SPOILER;
  const causes = eventList(event.why.causes, "cause") || muted("No earlier event led to it: it was a free choice, or chance.");
  const rows = {
    What: event.text + change(event),
    Who: [event.who.map((id) => party(powers[id])), event.ships && make("span", { className: "muted" }, event.ships.map(shipName).join(", "))],
    People: event.people.length && event.people.map(([id, name]) => linkTo("person", id, "party", name)),
    When: `Turn ${event.when}`,
    Where: tileWords(event.place, event.where),
    Why: [event.why.reason, causes],
    "Led to": eventList(effects[event.id], "effect"),
    Clues: clueLinks(cluesOf([event.id])),
  };
  const related = event.why.causes.map((id) => events[id]);
  return { title: `Event ${event.id}: ${spaced(event.what)}`, rows, turn: event.when, where: event.where, related };
}

function aboutPerson(person) {
  const rows = { Of: party(powers[person.power]), Life: person.text, Events: eventList(person.events, "") };
  return { title: person.name, rows, turn: person.until, related: person.events.map((id) => events[id]) };
}

function aboutHook(hook) {
  const rows = { Hook: hook.text, Secret: secretWords(hook.secret), Clues: clueLinks(cluesOf(hook.events)), From: eventList(hook.events, "") };
  return { title: hook.title, rows, where: spoilers() ? hook.where : null };
}

function aboutClue(clue) {
  if (!spoilers()) return SPOILER;
  const rows = {
    Says: clue.text,
    Follow: `Start at ${clue.start}, which has the white ring. The tiles that fit are shaded.${clue.wraps ? " They go on over the map's edge." : ""}`,
    Answer: `${tileWords(clue.place, clue.where)}, in the gold ring.`,
    Also: clueLinks(cluesOf([clue.event]).filter((id) => clues[id] !== clue)),
    From: eventList([clue.event], ""),
  };
  return { title: `A clue to a ${clue.about}`, rows, where: clue.where, trail: clue.trail, centre: clue.near };
}
