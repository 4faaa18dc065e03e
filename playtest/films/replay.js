const { parts, steps, agents, meanings, badges, start, chances } = await unpack();
const MOST_ODDS = 8;

const seatBadge = (seat) => agents.length > 1 && badge(...badges[seat]);
const eachDecision = (step, show) => step.actions.map((action, seat) => action && show(action, seat));
const percent = (share) => (share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`);

function oddsRow(name, share, taken) {
  const filled = make("span");
  filled.style.width = `${100 * share}%`;
  const cells = [make("span", {}, name), make("span", { className: "bar" }, filled), make("span", {}, percent(share))];
  return make("div", { className: taken ? "odds taken" : "odds" }, cells);
}

// The likeliest actions, always with the one that was taken, and the rest in one row.
function oddsRows(odds, taken) {
  const ranked = Object.entries(odds).sort((a, b) => b[1] - a[1]);
  const shown = ranked.filter(([name], rank) => rank < MOST_ODDS || name === taken || ranked.length === MOST_ODDS + 1);
  const rest = ranked.filter((entry) => !shown.includes(entry));
  return [
    shown.map(([name, share]) => oddsRow(name, share, name === taken)),
    rest.length && oddsRow(`${rest.length} others`, rest.reduce((sum, [, share]) => sum + share, 0)),
  ];
}

function decisions(step) {
  if (!step.actions.length) return make("p", { className: "muted" }, "Nothing: the replay ends here.");
  const alone = step.actions.filter(Boolean).length === 1;
  return eachDecision(step, (action, seat) => {
    const played = make("span", { className: alone ? "action" : "" }, action);
    const who = [seatBadge(seat), make("span", { className: "muted" }, agents[seat], " plays "), played];
    const odds = step.probabilities[seat];
    const meaning = (alone || odds) && make("small", {}, meanings[action]);
    const head = make("small", {}, "Its probabilities");
    return [make("p", {}, who, meaning), odds && make("p", {}, head, oddsRows(odds, action))];
  });
}

const rows = steps.map((step, number) => {
  const seatsOf = (action) => eachDecision(step, (other, seat) => other === action && seatBadge(seat));
  const played = [...new Set(step.actions.filter(Boolean))].map((action) => make("div", {}, seatsOf(action), action));
  const told = step.told.map((line) => make("small", {}, line));
  const cells = [make("span", { className: "muted" }, `${number}`), make("div", {}, played.length ? played : "The end", told)];
  return make("a", { href: `#step=${number}`, onclick: () => goTo(number) }, cells);
});
byId("moves").append(make("div", {}, rows));

const across = (number) => number / Math.max(steps.length - 1, 1);

function drawChances() {
  const curve = byId("curve");
  curve.querySelectorAll("polyline").forEach((line, place) => {
    line.setAttribute("points", chances.by_step.map((row, number) => `${across(number)},${1 - row[place]}`).join(" "));
  });
  curve.onpointerdown = curve.onpointermove = (event) => {
    const { left, width } = curve.getBoundingClientRect();
    if (event.buttons) goTo(Math.round(((event.clientX - left) / width) * (steps.length - 1)));
  };
}

function markChances(number) {
  const shown = (chance, place) => make("span", {}, seatBadge(chances.seats[place]), `${Math.round(100 * chance)}%`);
  byId("now").setAttribute("d", `M${across(number)} 0V1`);
  byId("chances-now").replaceChildren(...chances.by_step[number].map(shown));
}

if (chances) drawChances();
let tallest = 80; // The panel never shrinks, so that the list under it soon stays still.
const goTo = makePlayer((number) => {
  showPicture(byId("picture"), parts, steps[number].picture);
  if (chances) markChances(number);
  const played = make("div", { style: `min-height: ${tallest}px` }, decisions(steps[number]));
  byId("decision").replaceChildren(played);
  tallest = played.offsetHeight;
  byId("moves").querySelector("[aria-current]")?.removeAttribute("aria-current");
  rows[number].setAttribute("aria-current", "step");
  reveal(byId("moves"), rows[number]);
});
const followAddress = () => goTo(numberInAddress("step") ?? start);
addEventListener("hashchange", followAddress);
document.querySelector(".note a")?.addEventListener("click", () => goTo(start));
followAddress();
