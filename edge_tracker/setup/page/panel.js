// The live picture, and the read-outs beside it.

export const $ = (selector, within = document) => within.querySelector(selector);

const EVENTS = {
  track_started: () => "appeared",
  track_ended: () => "is gone",
  zone_entered: ({ zone }) => `entered ${zone}`,
  zone_left: ({ zone }) => `left ${zone}`,
  line_crossed: ({ line, direction }) => `crossed ${line}, going ${direction}`,
};
const NOTICE_MS = 5000;
let noticeTimer;

/** Good news fades; an error stays until it is put right. */
export function say(text, kind = "notice") {
  clearTimeout(noticeTimer);
  Object.assign($("#message"), { textContent: text, className: kind });
  if (kind === "notice") noticeTimer = setTimeout(() => ($("#message").textContent = ""), NOTICE_MS);
}

function fill(list, rows) {
  if (list.textContent === rows.map(([text]) => text).join("")) return;
  list.replaceChildren(
    ...rows.map(([textContent, className]) => Object.assign(document.createElement("li"), { textContent, className })),
  );
}

export function showStatus({ camera, problem, count, advice, measured, events }) {
  Object.assign($("#problem"), { textContent: problem, hidden: !problem });
  $("#camera-name").textContent = camera ?? "No camera yet";
  if (!camera) $("#source").open = true;
  $("#count").value = count ?? "–";
  $("#count-caption").textContent = count === null ? "count unknown" : "in view";

  const verdict = measured ? ["Size, angle and light look good.", "good"] : ["Walk through the picture to check it.", "quiet"];
  fill($("#advice"), advice.length ? advice.map((text) => [text, "warning"]) : [verdict]);
  const news = events.map((event) => [`#${event.track_id} ${EVENTS[event.type](event)}`, event.type]);
  fill($("#events"), news.length ? news : [["None yet", "quiet"]]);
}

export function showBroker({ broker, problem }) {
  $("#broker-name").textContent = broker ?? "No broker yet";
  const verdict = problem ? [problem, "warning"] : ["The broker accepts this login.", "good"];
  fill($("#broker-verdict"), [broker ? verdict : ["Without a broker, events are only printed.", "quiet"]]);
}

export async function showNextPicture() {
  const view = () => $("#views :checked").value;
  const [asked, picture] = [view(), $("#picture")];
  const response = await fetch(`picture/${asked}`);
  if (!response.ok) throw new Error(response.statusText);
  const jpeg = await response.blob();
  if (!jpeg.size || asked !== view()) return;
  const old = picture.src;
  picture.src = URL.createObjectURL(jpeg);
  await picture.decode();
  URL.revokeObjectURL(old);
  Object.assign(picture, { hidden: false }).dataset.view = asked;
  $("#frame").style.setProperty("--aspect", picture.naturalWidth / picture.naturalHeight);
}
