// Holds the settings, sends every change to the tracker, and saves them when asked.

import { turnedClockwise } from "./geometry.js";
import { $, say, showBroker, showNextPicture, showStatus } from "./panel.js";
import { Sketch } from "./sketch.js";

const NOUNS = { lines: "line", zones: "zone", ignore: "mask" };
const AREA_HINT = "Drag a rectangle, or tap each corner and then the first again.";
const HINTS = {
  lines: "Drag across the way, where people's feet will pass. The arrow shows which way is “in”.",
  zones: `${AREA_HINT} Cover the floor where people stand.`,
  ignore: `${AREA_HINT} Cover what should not count, such as a screen.`,
  chosenLine: "Drag the line or its ends. Walk through to see it count.",
  chosenArea: "Drag the area or a corner. Drag a small dot to add a corner; double-tap a corner to remove it.",
  idle: "Add a line or a zone, or tap one to change it. Counts on this page are a trial and are not published.",
};
const UNREACHABLE = "The page has lost touch with edge-tracker setup. Is it still running?";

let saved, settings;
let logins = {}; // a new camera or broker, until it is saved
let status = { lines: [], zones: [] };
let requests = Promise.resolve();
let ended = false;

const sketch = new Sketch($("#sketch"), {
  markings: () => settings?.markings ?? [],
  caption: (marking) => (marking.kind === "ignore" ? marking.name : `${marking.name}: ${tally(marking)}`),
  add,
  remove,
  changed,
  refresh,
});

async function call(method, path, body) {
  const response = await fetch(path, { method, body: body && JSON.stringify(body) }).catch(() => null);
  if (response?.status === 400) throw new Error((await response.json()).error);
  if (!response?.ok) throw new Error(UNREACHABLE);
  return response.headers.get("Content-Type") === "application/json" ? response.json() : null;
}

/** One at a time, so that an older edit never overtakes a newer one. */
function inTurn(action) {
  requests = requests.then(action).catch((error) => say(error.message, "error"));
}

const edit = () => ({ before: saved.settings, after: settings, ...logins });
const unsaved = () => Boolean(saved) && JSON.stringify({ ...settings, ...logins }) !== JSON.stringify(saved.settings);

function changed() {
  refresh();
  inTurn(async () => {
    await call("PUT", "draft", edit());
    if ($("#message").className === "error") say("");
  });
}

function adopt(answer) {
  [saved, settings, logins, sketch.chosen] = [answer, structuredClone(answer.settings), {}, null];
  Object.assign($("#name"), { value: settings.name, placeholder: saved.default_name });
  $("#path").textContent = saved.path;
  if (![...$("#shape").options].some((option) => option.value === settings.shape)) {
    $("#shape").add(new Option(settings.shape.split("/").at(-1), settings.shape));
  }
  $("#shape").value = settings.shape;
  listMarkings();
}

function add(kind, points) {
  let number = 1;
  while (settings.markings.some((other) => other.name === `${NOUNS[kind]} ${number}`)) number++;
  sketch.chosen = { kind, name: `${NOUNS[kind]} ${number}`, saved_as: null, points };
  settings.markings.push(sketch.chosen);
  listMarkings();
  changed();
}

function remove(marking) {
  settings.markings = settings.markings.filter((other) => other !== marking);
  sketch.chosen = null;
  listMarkings();
  changed();
}

function tally({ kind, name }) {
  if (kind === "ignore") return "ignored";
  const counted = new Map(status[kind]).get(name.normalize()) ?? null;
  return counted === null ? "–" : kind === "lines" ? `${counted.in} in · ${counted.out} out` : String(counted);
}

function listMarkings() {
  const rows = settings.markings.map((marking) => {
    const row = $("#marking").content.firstElementChild.cloneNode(true);
    const name = Object.assign($("input", row), { value: marking.name });
    row.className = marking.kind;
    row.addEventListener("focusin", () => {
      if (!sketch.tool) sketch.chosen = marking;
      refresh();
    });
    name.addEventListener("input", () => {
      marking.name = name.value.trim();
      refresh();
    });
    name.addEventListener("change", changed);
    $(".delete", row).addEventListener("click", () => remove(marking));
    $(".flip", row).addEventListener("click", () => {
      marking.points.reverse();
      changed();
    });
    return row;
  });
  $("#markings").replaceChildren(...rows);
  $("#no-markings").hidden = rows.length > 0;
  refresh();
}

function refresh() {
  const { tool, chosen, corners } = sketch;
  settings.markings.forEach((marking, index) => {
    const row = $("#markings").children[index];
    row.classList.toggle("chosen", marking === chosen);
    $("output", row).value = tally(marking);
  });
  for (const button of $("#tools").querySelectorAll("[value]")) button.setAttribute("aria-pressed", button.value === tool);
  $("#hint").textContent = HINTS[tool ?? (!chosen ? "idle" : chosen.kind === "lines" ? "chosenLine" : "chosenArea")];
  $("#done").hidden = corners.length < 3;
  const settled = saved.exists && !unsaved();
  Object.assign($("#save"), { disabled: settled, textContent: settled ? "Saved" : "Save" });
  sketch.draw();
}

function turn() {
  settings.rotate = (settings.rotate + 90) % 360;
  for (const marking of settings.markings) marking.points = marking.points.map(turnedClockwise);
  sketch.use(null);
  changed();
}

function connectCamera(event) {
  event.preventDefault();
  const typed = Object.fromEntries(new FormData(event.target));
  inTurn(async () => {
    await call("PUT", "draft", { ...edit(), camera: typed });
    logins.camera = typed;
    event.target.reset();
    showStatus((status = await call("GET", "status")));
    $("#source").open = false;
    say("");
    refresh();
  });
}

function connectBroker(event) {
  event.preventDefault();
  const typed = Object.fromEntries(new FormData(event.target));
  typed.port ||= null;
  inTurn(async () => {
    const answer = await call("POST", "broker", { ...edit(), broker: typed });
    logins.broker = typed;
    showBroker(answer);
    $("#mqtt").open = Boolean(answer.problem);
    if (!answer.problem) event.target.reset();
    say("");
    refresh();
  });
}

async function save() {
  $("main").inert = true; // an edit made meanwhile would be replaced by the answer
  try {
    adopt(await call("PUT", "saved", edit()));
    say(saved.message);
  } finally {
    $("main").inert = false;
  }
}

async function finish() {
  if (unsaved() && !confirm("Finish without saving your changes?")) return;
  await call("POST", "finish");
  ended = true;
  document.body.className = "ended";
  say(`Finished. ${saved.paused ? "The service is starting again. " : ""}You can close this page.`, "last");
}

/** A hidden tab asks for nothing, so a forgotten one costs the device nothing. */
async function repeat(step, pause) {
  while (!ended) {
    const worked = !document.hidden && (await step().then(() => true, () => false));
    await new Promise((resolve) => setTimeout(resolve, worked ? pause : 1000));
  }
}

async function poll() {
  const lost = () => ({ ...status, problem: UNREACHABLE, count: null, zones: [] });
  status = await call("GET", "status").catch(lost);
  showStatus(status);
  refresh();
}

inTurn(async () => {
  adopt(await call("GET", "saved"));
  for (const button of $("#tools").querySelectorAll("[value]")) {
    button.addEventListener("click", () => sketch.use(sketch.tool === button.value ? null : button.value));
  }
  $("#shape").addEventListener("change", (event) => {
    settings.shape = event.target.value;
    changed();
  });
  $("#views").addEventListener("change", (event) => ($("#picture").hidden ||= event.target.value === "privacy"));
  $("#turn").addEventListener("click", turn);
  $("#done").addEventListener("click", () => sketch.complete());
  $("#camera").addEventListener("submit", connectCamera);
  $("#broker").addEventListener("submit", connectBroker);
  $("#name").addEventListener("input", (event) => {
    settings.name = event.target.value.trim();
    refresh();
  });
  $("#name").addEventListener("change", changed);
  $("#save").addEventListener("click", () => inTurn(save));
  $("#finish").addEventListener("click", () => inTurn(finish));
  addEventListener("beforeunload", (event) => !ended && unsaved() && event.preventDefault());
  changed(); // the tracker may still have the unsaved settings of an earlier visit
  // Out of turn, since a broker that is switched off takes seconds to fail.
  call("POST", "broker", edit()).then((answer) => logins.broker || showBroker(answer), () => {});
  repeat(showNextPicture, 20);
  repeat(poll, 200);
});
