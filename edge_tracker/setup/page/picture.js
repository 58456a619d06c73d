// The live picture. The browser remembers the view, so that a reload or a new tab stays as private as it was.

import { $ } from "./panel.js";
import { call, TAB } from "./server.js";

export const currentView = () => $("#views :checked").value;

export function restoreView() {
  for (const input of $("#views").querySelectorAll("input")) input.checked ||= input.value === localStorage.view;
  $("#views").addEventListener("change", () => {
    localStorage.view = currentView();
    $("#picture").hidden ||= currentView() === "privacy";
  });
}

/** Says whether one came. */
export async function showNextPicture() {
  const [asked, picture] = [currentView(), $("#picture")];
  const jpeg = await call("GET", `${TAB}/picture/${asked}`, undefined, 10);
  if (!jpeg.size || asked !== currentView()) return false;
  const old = picture.src;
  picture.src = URL.createObjectURL(jpeg);
  await picture.decode();
  URL.revokeObjectURL(old);
  Object.assign(picture, { hidden: asked !== currentView() }).dataset.view = asked;
  $("#frame").style.setProperty("--aspect", picture.naturalWidth / picture.naturalHeight);
  return true;
}
