const byId = (id) => document.getElementById(id);

async function unpack() {
  const bytes = Uint8Array.from(atob(byId("data").textContent), (sign) => sign.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// Children that are strings become text, so a name can never be markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

function badge(label, colour) {
  const element = make("span", { className: "badge" }, String(label));
  element.style.background = colour;
  return element;
}

// The parts of a reel were escaped when they were written.
function showPicture(holder, parts, picture) {
  const markup = (part) => (typeof parts[part] === "string" ? parts[part] : parts[part].map(markup).join(""));
  holder.innerHTML = markup(picture);
}

// Unlike scrollIntoView, this leaves the page itself where it is.
function reveal(list, row) {
  const [outer, inner] = [list.getBoundingClientRect(), row.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) list.scrollTop += inner.top - outer.top - outer.height / 3;
}

function numberInAddress(name) {
  const found = location.hash.match(`^#${name}=(\\d+)$`);
  return found && Number(found[1]);
}

// Wires up the controls of player.html. Returns a function that stops and goes to a place.
function makePlayer(show) {
  const slider = byId("slider");
  const icon = byId("play").querySelector("path");
  const [playIcon, pauseIcon] = [icon.getAttribute("d"), "M4 3h3v10H4zM9 3h3v10H9z"];
  let timer = null;

  function go(place) {
    slider.value = place; // The slider keeps it within bounds.
    byId("place").value = slider.value;
    show(slider.valueAsNumber);
  }
  function stopAt(place) {
    clearTimeout(timer);
    timer = null;
    icon.setAttribute("d", playIcon);
    go(place);
  }
  function playFrom(place) {
    if (place >= slider.max) return stopAt(place);
    timer = setTimeout(playFrom, 1000 / byId("speed").value, place + 1);
    icon.setAttribute("d", pauseIcon);
    go(place);
  }
  const move = (by) => stopAt(slider.valueAsNumber + by);
  const toggle = () => (timer ? move(0) : playFrom(Number(slider.value === slider.max ? slider.min : slider.value)));

  slider.oninput = () => move(0);
  byId("back").onclick = () => move(-1);
  byId("forward").onclick = () => move(1);
  byId("play").onclick = toggle;
  addEventListener("keydown", (event) => {
    const act = { ArrowLeft: () => move(-1), ArrowRight: () => move(1), " ": toggle }[event.key];
    const taken = event.target.matches(event.key === " " ? "button, select, summary, [type=checkbox]" : "select");
    if (!act || taken || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    act();
  });
  return stopAt;
}
