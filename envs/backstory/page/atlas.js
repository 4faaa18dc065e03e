// The map and the charts.
const { parts, turns, keys, tile, powers, ships, wars, events, story, people, hooks, hoards, clues, start } = await unpack();
const narrow = matchMedia("(max-width: 1000px)");
const LEAST_SCALE = 0.75; // Under this the names of islands and ports are too small, and are left out.

const spoilers = () => byId("spoilers").checked;
const mayShow = (event) => spoilers() || !event.secret;
const isZoomed = () => byId("zoom").getAttribute("aria-pressed") === "true";
const showOrClear = (id, picture) => (picture === undefined ? byId(id).replaceChildren() : showPicture(byId(id), parts, picture));

function showTurn(turn) {
  const pictures = turns[turn - 1];
  showPicture(byId("map"), parts, pictures.map);
  const [drawn, room] = [byId("map").firstChild.viewBox.baseVal.width, byId("window").offsetWidth];
  byId("pins").setAttribute("viewBox", byId("map").firstChild.getAttribute("viewBox"));
  byId("layers").style.width = isZoomed() ? `${Math.max(drawn, 1.6 * room)}px` : "";
  if (!isZoomed() && room < LEAST_SCALE * drawn) showPicture(byId("map"), parts, pictures.overview);
  showOrClear("treasures", spoilers() ? pictures.treasures : undefined);
  showPicture(byId("key"), parts, keys[Number(narrow.matches)][Number(spoilers())]);
  const charts = narrow.matches ? [pictures.strengths, pictures.relations] : [pictures.powers];
  byId("powers").replaceChildren(...charts.map(() => make("div", { className: "picture" })));
  charts.forEach((chart, place) => showPicture(byId("powers").children[place], parts, chart));
}

function pin(where, radius, colour) {
  return [["var(--night)", 5], [colour, 2.5]].map(([stroke, width]) => {
    const ring = document.createElementNS(byId("pins").namespaceURI, "circle");
    const look = { cx: (where[0] + 0.5) * tile, cy: (where[1] + 0.5) * tile, r: radius, stroke, "stroke-width": width };
    for (const [name, value] of Object.entries(look)) ring.setAttribute(name, value);
    return ring;
  });
}

// Rings what is chosen and what is related to it, lays any clue's trail, and pans a zoomed map to it.
function markMap({ where, related = [], trail, centre = where }) {
  const small = related.filter(mayShow).flatMap((event) => pin(event.where, 7, "var(--text)"));
  byId("pins").replaceChildren(...small, ...(where ? pin(where, 15, "var(--gold)") : []));
  showOrClear("trail", trail);
  if (!centre) return;
  const [box, scale] = [byId("window"), byId("layers").offsetWidth / byId("pins").viewBox.baseVal.width];
  box.scrollTo((centre[0] + 0.5) * tile * scale - box.clientWidth / 2, (centre[1] + 0.5) * tile * scale - box.clientHeight / 2);
}
