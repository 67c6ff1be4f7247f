// Calls to the service. The key lives in this tab only, and travels only in a header.

const KEY = "tally-key";

export const hasKey = () => sessionStorage.getItem(KEY) !== null;
export const setKey = (key) => sessionStorage.setItem(KEY, key);
export const forgetKey = () => sessionStorage.removeItem(KEY);

/** The service's address as the browser sees it, with any prefix that a proxy adds. */
export const service = new URL(".", location.href).href;

export const query = (parameters) =>
  new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null && value !== ""));

export async function request(path, parameters = {}) {
  const response = await fetch(`${service}${path}?${query(parameters)}`, {
    headers: { Authorization: `Bearer ${sessionStorage.getItem(KEY)}` },
    cache: "no-store",
    signal: AbortSignal.timeout(30000),
  }).catch(() => {
    throw new Error("Tally does not answer.");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw Object.assign(new Error(problem.detail ?? `Tally answered ${response.status}.`), { status: response.status });
}

export const get = async (path, parameters) => (await request(`v1/${path}`, parameters)).json();
