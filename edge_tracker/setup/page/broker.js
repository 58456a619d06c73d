// The verdict on the broker's login. It is only ever about the login that the form shows.

import { same } from "./draft.js";
import { $, fill } from "./panel.js";
import { call } from "./server.js";

const ACCEPTED = ["The broker accepts this login.", "good"];
const NO_BROKER = ["Without a broker, events are only printed.", "quiet"];

let attempt = {};

export function forgetVerdict() {
  attempt = {};
}

/** Out of turn with other requests, since a broker that is switched off takes seconds to fail. */
async function logIn(edit) {
  const mine = (attempt = { login: edit.after.broker, verdict: ["Logging in…", "quiet"] });
  const { broker, problem } = await call("POST", "broker", edit).catch((error) => ({ problem: error.message }));
  Object.assign(mine, { name: broker, verdict: problem ? [problem, "warning"] : broker ? ACCEPTED : NO_BROKER });
}

export function showBroker(draft, typing) {
  const login = draft.after.broker;
  if (!same(attempt.login, login)) logIn(draft.edit);
  $("#broker-name").textContent = attempt.name ?? (login.host || "No broker yet");
  $("#broker").password.placeholder = login.seal && !typing ? "saved" : "";
  fill($("#broker-verdict"), typing ? ["Not tried yet. Log in tries it, and Save stores it.", "quiet"] : attempt.verdict);
}
