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

// A page's state is the fields of its address, as in #step=30&seat=1. `show` draws it after any change but `keep`.
function makeAddress(show) {
  const [PACE, BURST] = [400, 25]; // Browsers refuse a page that rewrites its address too often.
  let fields = new URLSearchParams(location.hash.slice(1));
  let booked = 0;
  let timer = null;

  function changed(changes) {
    const next = new URLSearchParams(fields);
    for (const [name, value] of Object.entries(changes)) (value ?? "") === "" ? next.delete(name) : next.set(name, value);
    return next;
  }
  function write(atOnce) {
    clearTimeout(timer);
    const wait = atOnce ? 0 : booked - performance.now() - BURST * PACE;
    timer = wait > 0 ? setTimeout(write, wait) : null;
    if (timer || `${fields}` === location.hash.slice(1)) return;
    booked = Math.max(booked, performance.now()) + PACE;
    history.replaceState(null, "", `#${fields}`);
  }
  const address = {
    get: (name) => fields.get(name),
    number: (name) => (/^\d+$/.test(fields.get(name)) ? Number(fields.get(name)) : null),
    // Notes a change that is on the screen already. Back does not undo it.
    keep(changes) {
      fields = changed(changes);
      write();
    },
    // Makes a change that Back undoes.
    go(changes) {
      write(true);
      fields = changed(changes);
      if (`${fields}` !== location.hash.slice(1)) history.pushState(null, "", `#${fields}`);
      show();
    },
    link(changes, properties, ...children) {
      const onclick = (event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return; // For another tab.
        event.preventDefault();
        address.go(changes);
      };
      return make("a", { href: `#${changed(changes)}`, onclick, ...properties }, children);
    },
  };
  addEventListener("popstate", () => {
    clearTimeout(timer);
    fields = new URLSearchParams(location.hash.slice(1));
    show();
  });
  return address;
}

// A list of links is one stop for Tab, however long it is. This makes `link` that stop.
function makeStop(list, link) {
  for (const other of list.querySelectorAll("a[tabindex='0']")) other.tabIndex = -1;
  if (link) link.tabIndex = 0;
}

// The up and down arrows, Home and End move the focus among a list's links. Page Up and Page Down go by its sections.
function walkByKeys(list, arrive) {
  list.addEventListener("focusin", ({ target }) => target.matches("a") && makeStop(list, target));
  list.addEventListener("keydown", (event) => {
    const links = [...list.querySelectorAll("a")];
    const from = links.indexOf(event.target);
    const isFirst = (link, place) => list.contains(link.closest("section")) && link.closest("section") !== links[place - 1]?.closest("section");
    const PageUp = links.findLastIndex((link, place) => place < from && isFirst(link, place));
    const PageDown = links.findIndex((link, place) => place > from && isFirst(link, place));
    const to = { ArrowUp: from - 1, ArrowDown: from + 1, Home: 0, End: links.length - 1, PageUp, PageDown }[event.key];
    if (from < 0 || !links[to] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    links[to].focus();
    arrive?.(links[to]);
  });
}

// Wires up the controls of player.html. `moved` hears of each place that the reader moves to.
function makePlayer(address, moved) {
  const [slider, speed, play] = ["slider", "speed", "play"].map(byId);
  const icon = play.querySelector("path");
  const [playIcon, pauseIcon] = [icon.getAttribute("d"), "M4 3h3v10H4zM9 3h3v10H9z"];
  const usualSpeed = speed.value;
  let timer = null;

  // Returns the place, which the slider has kept within bounds.
  function put(place, next = null) {
    clearTimeout(timer);
    timer = next && setTimeout(next, 1000 / speed.value);
    icon.setAttribute("d", timer ? pauseIcon : playIcon);
    play.setAttribute("aria-pressed", Boolean(timer));
    slider.value = place;
    byId("place").value = slider.value;
    return slider.valueAsNumber;
  }
  const stopAt = (place) => moved(put(place));
  const playFrom = (place) => moved(put(place, place < slider.max ? () => playFrom(place + 1) : null));
  const move = (by) => stopAt(slider.valueAsNumber + by);
  const toggle = () => (timer ? move(0) : playFrom(Number(slider.value === slider.max ? slider.min : slider.value)));

  slider.oninput = () => move(0);
  speed.onchange = () => address.keep({ speed: speed.value });
  byId("back").onclick = () => move(-1);
  byId("forward").onclick = () => move(1);
  play.onclick = toggle;
  // Space plays wherever a click has left the focus. Enter presses a button.
  const hasOwnUse = ({ key, target }) =>
    key === " " ? target.matches("select, [type=checkbox]") : target.matches("select") || (target.matches(".pans") && target.scrollWidth > target.clientWidth);
  addEventListener("keydown", (event) => {
    const stride = event.shiftKey ? 10 : 1;
    const act = { ArrowLeft: () => move(-stride), ArrowRight: () => move(stride), " ": toggle }[event.key];
    if (!act || hasOwnUse(event) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    act();
  });
  addEventListener("keyup", (event) => event.key === " " && !hasOwnUse(event) && event.preventDefault());
  return {
    stopAt,
    // Shows the address's place and speed, and tells nobody.
    restore(place) {
      speed.value = address.get("speed");
      speed.value ||= usualSpeed;
      return put(place);
    },
  };
}
