// Requests to edge-tracker setup.

const UNREACHABLE = "The page has lost touch with edge-tracker setup. It keeps trying, and your changes are kept.";
const OUTDATED = "edge-tracker setup has been started again, under a new address. Open the one that it printed.";

export const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(16);

/** Where this tab's own trial is. */
export const TAB = `tabs/${randomId()}`;

export async function call(method, path, body, seconds = 30) {
  const lost = () => Promise.reject(new Error(UNREACHABLE));
  const signal = AbortSignal.timeout(1000 * seconds);
  const response = await fetch(path, { method, body: body && JSON.stringify(body), signal }).catch(lost);
  if (response.status === 403) throw new Error(OUTDATED);
  if (response.status === 400) throw new Error((await response.json()).error);
  if (!response.ok) throw new Error("edge-tracker setup has failed. The terminal shows why.");
  return (response.headers.get("Content-Type") === "application/json" ? response.json() : response.blob()).catch(lost);
}
