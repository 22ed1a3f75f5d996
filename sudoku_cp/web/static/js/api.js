// Requests to the server.

/** The server has answered that it cannot do what was asked. */
export class Refusal extends Error {
  /** @param {string} message @param {number} status @param {string | null} key */
  constructor(message, status, key = null) {
    super(message);
    this.status = status;
    this.key = key;
  }
}

/** @param {string} path @param {RequestInit} options */
async function request(path, options) {
  let response;
  try {
    response = await fetch(path, options);
  } catch (error) {
    throw options.signal?.aborted ? error : new Error("the server is not answering");
  }
  if (response.ok) return response;
  if (response.headers.get("content-type") !== "application/json") {
    throw new Refusal(await response.text(), response.status);
  }
  const { error, key } = await response.json();
  throw new Refusal(error, response.status, key);
}

/** @param {string} path */
export async function get(path) {
  return (await request(path, {})).json();
}

/** @param {string} path */
export async function getFile(path) {
  return (await request(path, {})).blob();
}

/** @param {string} path @param {object | Blob} content @param {AbortSignal} [signal] */
export async function post(path, content, signal) {
  const body = content instanceof Blob ? content : JSON.stringify(content);
  return (await request(path, { method: "POST", body, signal })).json();
}

/**
 * Each line of JSON in an answer, as it arrives.
 * @param {string} path
 * @param {object} content
 * @param {AbortSignal} signal
 */
export async function* stream(path, content, signal) {
  const response = await request(path, { method: "POST", body: JSON.stringify(content), signal });
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (unfinished + part.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      signal.throwIfAborted();
      yield JSON.parse(line);
    }
  }
}

/** @param {Draft} draft @param {AbortSignal} [signal] @returns {Promise<Reading>} */
export async function readDraft(draft, signal) {
  return { ...(await post("api/picture", { draft }, signal)), draft };
}
