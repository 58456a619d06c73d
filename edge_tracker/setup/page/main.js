// Shows the draft, has the server try it several times a second, and saves it when asked.

import { forgetVerdict, showBroker } from "./broker.js";
import { Draft, NOUNS, same } from "./draft.js";
import { LoginForm, read, write } from "./fields.js";
import { turned } from "./geometry.js";
import { $, $$, say, setText, showFault, showStatus } from "./panel.js";
import { currentView, restoreView, showNextPicture } from "./picture.js";
import { Rows } from "./rows.js";
import { call, TAB } from "./server.js";
import { Sketch } from "./sketch.js";

const PARTS = { name: "the device name", shape: "what the camera sees", rotate: "the picture's turn" };
const UNKNOWN = { count: null, tallies: {}, advice: [], measured: false, events: [] };
const WAITING = { ...UNKNOWN, problem: "Waiting for the camera…" };

const start = await call("GET", "saved").catch((error) => {
  $("#problem").textContent = error.message;
  return new Promise(() => setTimeout(() => location.reload(), 3000));
});
let draft = new Draft(start.settings);
/** The server's latest word on the draft. */
let answer = { ...start, status: { ...WAITING, camera: "" }, faults: {} };
let requests = Promise.resolve();
let ended = false;

const actions = {
  figures: () => draft.figures.map((figure) => ({ ...figure, tally: tally(figure), fault: answer.faults[figure.id] })),
  reshape: (id, points) => draft.reshape(id, points),
  refresh,
  commit() {
    draft.commit();
    refresh();
  },
  add(kind, points) {
    sketch.chosen = draft.add(kind, points, answer.room_takes_all);
    rows.dropDeleted();
    actions.commit();
  },
  choose(id) {
    if (!sketch.tool) sketch.chosen = id;
    refresh();
  },
  change(id, values) {
    Object.assign(draft.after.markings[id], values);
    refresh();
  },
  flip(id) {
    draft.after.markings[id].points.reverse();
    actions.commit();
  },
  remove(id) {
    delete draft.after.markings[id];
    actions.commit();
  },
};
const [sketch, rows] = [new Sketch($("#sketch"), actions), new Rows(actions)];
const [cameraForm, brokerForm] = ["#camera", "#broker"].map((id) => new LoginForm($(id)));
const forms = [cameraForm, brokerForm];

const unsaved = () => draft.changed || sketch.corners.length > 0 || forms.some((form) => form.pending);

function tally({ id, kind }) {
  if (answer.faults[id]) return "not used";
  const counted = answer.status.tallies[id] ?? null;
  if (kind === "ignore") return "";
  return counted === null ? "–" : kind === "lines" ? `${counted.in} in · ${counted.out} out` : String(counted);
}

function describe(key) {
  const [mine, theirs] = [draft.after.markings[key], draft.before.markings[key]];
  if (!mine && !theirs) return PARTS[key] ?? `the ${key}`;
  const there = !theirs ? " (deleted there)" : mine && mine.name !== theirs.name ? ` (“${theirs.name}” there)` : "";
  return `the ${NOUNS[(mine ?? theirs).kind]} “${(mine ?? theirs).name}”${there}`;
}

function refresh() {
  const { after } = draft;
  const chosen = after.markings[sketch.chosen];
  for (const button of $$("#tools [value]")) button.setAttribute("aria-pressed", button.value === sketch.tool);
  const doing = sketch.tool ?? (!chosen ? currentView() : chosen.kind === "lines" ? "line" : "area");
  for (const hint of $$("#hint > *")) hint.inert = hint.dataset.for !== doing;
  $("#done").disabled = !sketch.completable;
  for (const model of [...answer.models, after.shape]) {
    if (!$$("#shape option").some(({ value }) => value === model)) $("#shape").add(new Option(model, model));
  }
  for (const input of $$("[data-setting]")) write(input, after[input.dataset.setting]);
  for (const node of $$("[data-part]")) showFault(node, answer.faults[node.dataset.part]);
  for (const form of forms) form.show(after[form.key]);
  $("#clash").hidden = !draft.clashes.size;
  setText($("#clashes"), [...draft.clashes].map(describe).join(", "));
  $("#undo").disabled = !draft.undoable && !sketch.corners.length;
  $("#save").disabled = answer.exists && !unsaved();
  setText($("#save"), $("#save").disabled ? "Saved" : "Save");
  showStatus(answer.status, after.markings);
  showBroker(draft, brokerForm.pending);
  rows.show(actions.figures(), sketch.chosen);
  sketch.draw();
}

/** One at a time, so that an older edit never overtakes a newer one. */
function inTurn(action) {
  return (requests = requests.then(action).catch((error) => say(error.message, "error")));
}

function take(reply, edit) {
  if (answer.exists && !reply.exists) say("The config has been deleted. Save writes it again.", "warning");
  if (answer.status.camera !== null && reply.status.camera === null) $("#source").open = true;
  if (Object.keys(answer.faults).length && !Object.keys(reply.faults).length && $("#message.error")) say("");
  answer = reply;
  if (reply.message) {
    [draft, sketch.chosen] = [new Draft(reply.news.saved), null];
    rows.dropDeleted();
    say(reply.message, reply.status.camera ? "notice" : "warning");
  } else if (reply.news && same(edit, draft.edit)) {
    const { rotate } = draft.after;
    draft.rebase(reply.news);
    const turn = rotate === draft.after.rotate ? "" : " The picture was turned, and your drawing has turned with it.";
    if (turn) sketch.corners = turned(sketch.corners, draft.after.rotate - rotate + 360);
    say(draft.clashes.size ? "" : `The config was changed elsewhere, and this page now shows that too.${turn}`, "warning");
  }
  refresh();
}

async function tryOut() {
  const { edit } = draft;
  try {
    take(await call("PUT", `${TAB}/draft`, edit, 8), edit);
  } catch (error) {
    Object.assign(answer.status, UNKNOWN, { problem: error.message });
    refresh();
  }
}

async function save() {
  sketch.complete();
  if (sketch.corners.length) throw new Error(`Not saved: the ${NOUNS[sketch.tool]} is not finished. Finish or undo it.`);
  if (draft.clashes.size) throw new Error("Not saved: first choose whose change to keep.");
  for (const form of forms) form.applyTo(draft);
  actions.commit();
  const { edit } = draft;
  $("main").inert = true; // an edit made meanwhile would be replaced by the answer
  take(await call("PUT", `${TAB}/saved`, edit).finally(() => ($("main").inert = false)), edit);
  const fault = $("aside .faulty");
  if (!fault) return;
  if ($("details", fault)) $("details", fault).open = true;
  $(".fault", fault).scrollIntoView({ block: "center" });
  throw new Error(`Not saved: ${$(".fault", fault).textContent}`);
}

async function finish() {
  if (unsaved() && !confirm("Finish without saving your changes?")) return;
  await call("POST", "finish");
  ended = true;
  document.body.className = "ended";
  say(`Finished. ${start.paused ? "The service is starting again. " : ""}You can close this page.`, "last");
}

function undo() {
  if (!sketch.corners.pop()) draft.undo();
  refresh();
}

/** A hidden tab asks for nothing. */
async function repeat(step, pause) {
  while (!ended) {
    const worked = !document.hidden && (await step().catch(() => false));
    await new Promise((resolve) => setTimeout(resolve, worked ? pause : 250));
  }
}

function on(target, type, action) {
  target.addEventListener(type, (event) => {
    action(event);
    if (type !== "input") draft.commit();
    refresh();
  });
}

for (const button of $$("#tools [value]")) {
  on(button, "click", () => sketch.use(sketch.tool === button.value ? null : button.value));
}
for (const input of $$("[data-setting]")) {
  for (const type of ["input", "change"]) on(input, type, () => (draft.after[input.dataset.setting] = read(input)));
}
for (const form of forms) {
  on(form.form, "input", () => {});
  on(form.form, "submit", (event) => {
    event.preventDefault();
    form.applyTo(draft);
    if (form === brokerForm) forgetVerdict();
    else Object.assign(answer.status, WAITING);
  });
}
on($("#turn"), "click", () => {
  draft.after.rotate = (draft.after.rotate + 90) % 360;
  sketch.corners = turned(sketch.corners, 90);
});
for (const button of $$("#clash button")) {
  on(button, "click", () => {
    draft.settleClashes({ takeTheirs: button.value === "theirs" });
    say("");
  });
}
on($("#views"), "change", () => sketch.tool || (sketch.chosen = null));
on($("#name"), "change", forgetVerdict); // the broker's ACL goes by the name
on($("#done"), "click", () => sketch.complete());
on($("#undo"), "click", undo);
on($("#dismiss"), "click", () => say(""));
on($("#save"), "click", () => inTurn(save));
on($("#finish"), "click", () => inTurn(finish));
addEventListener("keydown", ({ ctrlKey, metaKey, key, target }) => {
  if ((ctrlKey || metaKey) && key === "z" && !target.matches("input, textarea")) undo();
});
addEventListener("beforeunload", (event) => !ended && unsaved() && event.preventDefault());
addEventListener("pagehide", () => navigator.sendBeacon(`${TAB}/leave`));

[$("#path").textContent, $("#name").placeholder] = [start.path, start.default_name];
restoreView();
refresh();
repeat(() => inTurn(() => ended || tryOut()), 250);
repeat(showNextPicture, 20);
