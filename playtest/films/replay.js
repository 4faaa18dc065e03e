const { parts, steps, agents, seats, followed, meanings, badges, start, chances } = await unpack();
const MOST_ODDS = 6;
const LEAST_TYPE = 11; // Pixels. A picture whose text would be smaller is panned instead of shrunk.
const PIXELS_TYPE = 13; // A guess, for a picture of pixels, whose text cannot be measured.
const narrow = matchMedia("(max-width: 1100px)");

const seatBadge = (seat) => agents.length > 1 && badge(...badges[seat]);
const seatName = (seat) => (seats[seat] ? `${seats[seat]} (${agents[seat]})` : agents[seat]);
const followedSeat = () => Number(byId("seat").value);
const actors = (step) => step.plays.flatMap((play, seat) => (play ? [seat] : []));
const percent = (share) => (share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`);
const list = (className, items) => items.length && make("ul", { className }, items.map((item) => make("li", {}, item)));

function oddsRow(words, share, taken, title = "") {
  const filled = make("span");
  filled.style.width = `${100 * share}%`;
  const cells = [make("span", { title }, words), make("span", { className: "bar" }, filled), make("span", {}, percent(share))];
  return make("div", { className: taken ? "odds taken" : "odds" }, cells);
}

// The likeliest actions, always with the one that was taken, and the rest in one row.
function oddsRows({ odds, action }) {
  const ranked = [...odds].sort((a, b) => b[2] - a[2]);
  const shown = ranked.filter(([name], rank) => rank < MOST_ODDS || name === action || ranked.length === MOST_ODDS + 1);
  const rest = ranked.filter((entry) => !shown.includes(entry));
  return [
    make("h3", {}, "Its probabilities"),
    shown.map(([name, words, share]) => oddsRow(words, share, name === action, name)),
    rest.length && oddsRow(`${rest.length} others`, rest.reduce((sum, entry) => sum + entry[2], 0)),
  ];
}

// One seat's action in full, with the sentences that are about it and the readings that changed.
function seatStory(seat, play, told, changes) {
  const who = [seatBadge(seat), make("span", { className: "muted" }, seatName(seat), play ? " plays " : " has no decision here")];
  const illegal = play?.illegal && make("small", { className: "illegal" }, `It chose ${play.illegal}, which was not legal.`);
  const nothing = play && !told.length && !changes.length && make("p", { className: "muted" }, "Nothing came of it.");
  return make("div", { className: "seat" }, [
    make("p", {}, who, play && make("span", { className: "action" }, play.words), illegal),
    list("told", told),
    list("changes", changes),
    nothing,
    play && make("small", {}, make("code", {}, play.action), meanings[play.action] && `: ${meanings[play.action]}`),
    play?.odds && oddsRows(play),
  ]);
}

// The seat that is followed comes first. If it has no decision, those that have one are told in full too.
function stepStory(step) {
  if (!step.plays.length) return make("p", { className: "muted" }, "Nothing: the replay ends here.");
  const [own, acting] = [followedSeat(), actors(step)];
  const isTouched = step.told.some(([, parties]) => parties.includes(own));
  const full = acting.includes(own) ? [own] : [...acting, ...(isTouched ? [own] : [])];
  const toldUnder = (parties) => (acting.length === 1 && !parties.length ? acting[0] : full.find((seat) => parties.includes(seat)));
  const toldOf = (seat) => step.told.filter(([, parties]) => toldUnder(parties) === seat).map(([text]) => text);
  const brief = acting.filter((seat) => !full.includes(seat)).map((seat) => [seatBadge(seat), `${seatName(seat)}: ${step.plays[seat].words}`]);
  const rest = [...brief, ...toldOf(undefined)];
  return [
    full.map((seat) => seatStory(seat, step.plays[seat], toldOf(seat), step.changes[seat])),
    rest.length && [make("h3", {}, "In the same step"), list("others", rest)],
  ];
}

// A row has the actions of the step, and its sentences. Where seats act at once, it keeps to the one that is followed.
function stepRow(step, number) {
  const [own, acting] = [followedSeat(), actors(step)];
  const shown = acting.includes(own) ? [own] : acting;
  const played = shown.map((seat) => make("div", {}, seatBadge(seat), step.plays[seat].words));
  const matters = ([, parties]) => acting.length === 1 || [own, ...shown].some((seat) => parties.includes(seat));
  const told = step.told.filter(matters).map(([text]) => make("small", {}, text));
  const cells = [make("span", { className: "muted" }, `${number}`), make("div", {}, played.length ? played : "The end", told)];
  return address.link({ step: number }, { tabIndex: -1 }, cells);
}

function showPictures({ picture, cards }) {
  const [first, ...rest] = narrow.matches && cards.length ? cards : [picture];
  const holders = rest.map(() => make("div", { className: "picture" }));
  showPicture(byId("picture"), parts, first);
  holders.forEach((holder, place) => showPicture(holder, parts, rest[place]));
  byId("cards").replaceChildren(...holders);
  byId("cards").hidden = !holders.length;
  const drawing = byId("picture").firstChild;
  if (narrow.matches && !cards.length) {
    const sizes = [...drawing.querySelectorAll("text, image")].map((shape) => Number(shape.getAttribute("font-size") ?? PIXELS_TYPE));
    const least = Math.max(Math.min(...new Set(sizes)), LEAST_TYPE / 2);
    drawing.style.minWidth = `${(drawing.viewBox.baseVal.width * LEAST_TYPE) / least}px`;
  }
  if (drawing.style.minWidth) byId("picture").tabIndex = 0;
  else byId("picture").removeAttribute("tabindex");
}

const across = (number) => number / Math.max(steps.length - 1, 1);

function drawChances() {
  const curve = byId("curve");
  curve.querySelectorAll("polyline").forEach((line, place) => {
    line.setAttribute("points", chances.by_step.map((row, number) => `${across(number)},${1 - row[place]}`).join(" "));
  });
  curve.onpointerdown = curve.onpointermove = (event) => {
    const { left, width } = curve.getBoundingClientRect();
    if (event.buttons) player.stopAt(Math.round(((event.clientX - left) / width) * (steps.length - 1)));
  };
}

function markChances(number) {
  const shown = (chance, place) => make("span", {}, seatBadge(chances.seats[place]), `${Math.round(100 * chance)}%`);
  byId("now").setAttribute("d", `M${across(number)} 0V1`);
  byId("chances-now").replaceChildren(...chances.by_step[number].map(shown));
}

let rows = [];
let listedFor = null; // The seat that the rows were written for.

function showStep(number) {
  showPictures(steps[number]);
  if (chances) markChances(number);
  byId("decision").replaceChildren(make("div", {}, stepStory(steps[number])));
  const walking = byId("moves").contains(document.activeElement);
  byId("moves").querySelector("[aria-current]")?.removeAttribute("aria-current");
  rows[number].setAttribute("aria-current", "step");
  makeStop(byId("moves"), rows[number]);
  if (walking) rows[number].focus({ preventScroll: true });
  reveal(byId("moves"), rows[number]);
}

function showAddress() {
  byId("seat").value = address.get("seat");
  byId("seat").value ||= followed;
  if (listedFor !== followedSeat()) {
    listedFor = followedSeat();
    rows = steps.map(stepRow);
    byId("moves").replaceChildren(make("div"));
    for (const row of rows) byId("moves").firstChild.append(row);
  }
  showStep(player.restore(address.number("step") ?? start));
}

const address = makeAddress(showAddress);
const player = makePlayer(address, (step) => {
  address.keep({ step });
  showStep(step);
});
if (chances) drawChances();
walkByKeys(byId("moves"), (row) => player.stopAt(rows.indexOf(row)));
byId("seat").onchange = ({ target }) => address.go({ seat: target.value });
narrow.onchange = () => showStep(byId("slider").valueAsNumber);
showAddress();
