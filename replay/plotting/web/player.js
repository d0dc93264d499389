// Shows the marks that Python drew for the fixation under the clock, and hides the rest.
// `ScreenReplay`, in screen_replay.py, describes what a screen holds.

const byId = (id) => document.getElementById(id);
const [chooser, seek, speed, tip] = ["chooser", "seek", "speed", "tip"].map(byId);
const packed = document.querySelectorAll("script.screen");

let replay = null; // of the chosen screen
let slots = []; // each is an element, and the marks that it shows
let fixation = -1;
let clock = 0; // ms
let animation = 0; // the browser's number for the next frame, while playing
let pointer = null; // its last event

const within = (value, low, high) => Math.min(Math.max(value, low), high);

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(unzipped).json();
}

async function choose(wanted) {
  const index = within(wanted, 0, packed.length - 1);
  chooser.selectedIndex = index;
  byId("previous").disabled = index === 0;
  byId("next").disabled = index === packed.length - 1;
  const chosen = await unpack(packed[index].textContent);
  if (index !== chooser.selectedIndex) return; // another was chosen meanwhile
  replay = chosen;
  byId("charts").innerHTML = replay.charts;
  byId("marks").innerHTML = replay.seek_marks;
  slots = [];
  for (const element of document.querySelectorAll("[data-slot]")) {
    slots[element.dataset.slot] = { element, shown: new Map() };
  }
  seek.max = replay.times.at(-1);
  fixation = -1;
  goTo(0);
}

// Marks that stay are left alone, so that a step is as quick on a long screen as on a short one.
function fill({ element, shown }, marks) {
  const wanted = new Map(marks.map((pieces) => [String(pieces), pieces]));
  for (const [name, node] of shown) {
    if (wanted.has(name)) continue;
    node.remove();
    shown.delete(name);
  }
  let place = element.firstElementChild;
  for (const [name, pieces] of wanted) {
    if (!shown.has(name)) {
      element.insertAdjacentHTML("beforeend", pieces.map((n) => replay.pieces[n]).join(""));
      shown.set(name, element.lastElementChild);
    }
    const node = shown.get(name);
    if (node === place) place = node.nextElementSibling;
    else element.insertBefore(node, place);
  }
}

function goTo(time) {
  const { times, frames } = replay;
  clock = within(time, 0, times.at(-1));
  const now = Math.min(
    times.findLastIndex((start) => start <= clock),
    frames.length - 1,
  );
  const place = `fixation ${now + 1}/${frames.length} · ${(clock / 1000).toFixed(2)} s`;
  byId("place").textContent = place;
  seek.value = clock;
  seek.setAttribute("aria-valuetext", place);
  byId("bar").style.setProperty("--played", clock / times.at(-1));
  if (now === fixation) return;
  fixation = now;
  for (const [n, marks] of frames[now].entries()) fill(slots[n], marks);
  follow();
  explain();
}

// A page that is too large for its pane scrolls to keep the fixation in view.
function follow() {
  const pane = document.querySelector(".page > div");
  if (!pane) return;
  const gaze = new DOMPoint(...replay.gaze[fixation]);
  const { x, y } = gaze.matrixTransform(pane.firstElementChild.getScreenCTM());
  const { left, top, width, height } = pane.getBoundingClientRect();
  const beyond = (offset, size) =>
    Math.abs(offset - size / 2) > 0.4 * size ? offset - size / 2 : 0;
  if (replay.gaze[fixation][0] !== null)
    pane.scrollBy(beyond(x - left, width), beyond(y - top, height));
}

function explain() {
  const found = pointer?.target.closest("[data-tip]");
  tip.hidden = !found?.isConnected;
  if (tip.hidden) return;
  const { tip: first, later, from } = found.dataset;
  tip.textContent = fixation >= Number(from) ? later : first;
  const below = pointer.clientY + 18;
  const fits = below + tip.offsetHeight < innerHeight;
  tip.style.left = `${within(pointer.clientX, 4, innerWidth - tip.offsetWidth - 20)}px`;
  tip.style.top = `${fits ? below : Math.max(0, below - 30 - tip.offsetHeight)}px`;
}

// Playing reads the time, so a slow frame is skipped and the speed stays true.
function play(playing) {
  cancelAnimationFrame(animation);
  animation = 0;
  byId("play").setAttribute("aria-pressed", playing);
  if (!playing) return;
  if (fixation === replay.frames.length - 1) goTo(0);
  let read = performance.now();
  const tick = () => {
    const now = performance.now();
    goTo(clock + (now - read) * Number(speed.value));
    read = now;
    if (clock < replay.times.at(-1)) animation = requestAnimationFrame(tick);
    else play(false);
  };
  animation = requestAnimationFrame(tick);
}

function jump(wanted) {
  play(false);
  goTo(replay.times[within(wanted, 0, replay.frames.length - 1)]);
}

function changeSpeed(steps) {
  speed.selectedIndex = within(speed.selectedIndex + steps, 0, speed.length - 1);
}

const buttons = {
  play: () => play(!animation),
  back: () => jump(fixation - 1),
  forward: () => jump(fixation + 1),
  previous: () => choose(chooser.selectedIndex - 1),
  next: () => choose(chooser.selectedIndex + 1),
};
const keys = {
  " ": buttons.play,
  ArrowLeft: buttons.back,
  ArrowRight: buttons.forward,
  Home: () => jump(0),
  End: () => jump(Infinity),
  PageUp: buttons.previous,
  PageDown: buttons.next,
  "[": () => changeSpeed(-1),
  "]": () => changeSpeed(1),
};

function listen() {
  for (const [id, action] of Object.entries(buttons)) {
    byId(id).addEventListener("click", (event) => {
      if (event.detail) byId(id).blur(); // after a click, Space still plays
      action();
    });
  }
  chooser.addEventListener("change", () => choose(chooser.selectedIndex));
  seek.addEventListener("input", () => goTo(seek.valueAsNumber));
  byId("marks").addEventListener("click", ({ target }) => {
    const stop = target.closest("[data-go]");
    if (stop) jump(Number(stop.dataset.go));
  });
  document.addEventListener("keydown", (event) => {
    const pressesButton = event.key === " " && event.target.matches("button");
    const ofTheBrowser = event.metaKey || ((event.ctrlKey || event.altKey) && event.key.length > 1);
    if (!Object.hasOwn(keys, event.key) || pressesButton || ofTheBrowser) return;
    event.preventDefault();
    keys[event.key]();
  });
  // A finger cannot hover, so there a tap explains.
  for (const kind of ["pointermove", "pointerdown"]) {
    document.addEventListener(kind, (event) => {
      pointer = event;
      explain();
    });
  }
  for (const kind of ["mouseleave", "pointercancel"]) {
    document.documentElement.addEventListener(kind, () => {
      pointer = null;
      explain();
    });
  }
}

document.body.classList.toggle("single", packed.length === 1);
choose(0).then(listen);
