// Messages, and the read-outs beside the picture.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];

const EVENTS = {
  track_started: () => "appeared",
  track_ended: () => "is gone",
  zone_entered: (name) => `entered ${name}`,
  zone_left: (name) => `left ${name}`,
  line_crossed: (name, direction) => `crossed ${name}, going ${direction}`,
};
const WELL_PLACED = ["Size, angle and light look good.", "good"];
const UNMEASURED = ["Walk through the picture to check it.", "quiet"];
const NOTICE_MS = 5000;
let noticeTimer;

/** Good news fades; anything else stays until it is dismissed or put right. */
export function say(text, kind = "notice") {
  clearTimeout(noticeTimer);
  Object.assign($("#message"), { textContent: text, className: kind });
  if (kind === "notice") noticeTimer = setTimeout(() => ($("#message").textContent = ""), NOTICE_MS);
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** In the `.fault` within this node. */
export function showFault(node, fault) {
  node.classList.toggle("faulty", Boolean(fault));
  setText($(".fault", node), fault ?? "");
}

/** Each row is a text and its class. */
export function fill(list, ...rows) {
  if (list.textContent === rows.map(([text]) => text).join("")) return;
  list.replaceChildren(
    ...rows.map(([textContent, className]) => Object.assign(document.createElement("li"), { textContent, className })),
  );
}

export function showStatus({ camera, problem, count, advice, measured, events }, markings) {
  Object.assign($("#problem"), { textContent: problem, hidden: !problem });
  $("#camera-name").textContent = camera ?? "No camera yet";
  $("#count").value = count ?? "–";
  $("#count-caption").textContent = count === null ? "count unknown" : "in view";
  fill($("#camera-verdict"), problem ? [problem, "warning"] : ["The camera sends pictures.", "good"]);

  fill($("#advice"), ...(advice.length ? advice.map((text) => [text, "warning"]) : [measured ? WELL_PLACED : UNMEASURED]));
  const news = events.flatMap(({ type, track_id, line, zone, direction }) => {
    const place = line ?? zone;
    const stands = type in EVENTS && (!place || place in markings);
    return stands ? [[`#${track_id} ${EVENTS[type](markings[place]?.name, direction)}`, type]] : [];
  });
  fill($("#events"), ...(news.length ? news : [["None yet", "quiet"]]));
}
