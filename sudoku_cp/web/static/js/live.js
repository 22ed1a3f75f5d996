// After each edit: call off the last questions, and ask for the picture and the answers anew.

import { Refusal, readDraft, stream } from "./api.js";
import { isBlank } from "./draft.js";
import { currentReading, state, update, watch } from "./state.js";

const RETRY_MS = 1000;

let drawing = new AbortController();
let asking = new AbortController();
let retry = 0;

export function startLiveAnswers() {
  watch(["draft"], draw);
  watch(["question", "engine", "crossCheck"], ask);
}

async function draw() {
  drawing.abort();
  drawing = new AbortController();
  const { signal } = drawing;
  try {
    const reading = await readDraft(state.draft, signal);
    if (!signal.aborted) update({ reading, isOffline: false });
  } catch (error) {
    if (!signal.aborted) fail(error);
  }
}

/** @param {boolean} isPatient whether the searches may take much longer than usual */
export async function ask(isPatient = false) {
  asking.abort();
  asking = new AbortController();
  const { signal } = asking;
  const { draft, engine, crossCheck } = state;
  const since = performance.now();
  update({
    answers: {},
    walk: null,
    shownSolution: null,
    working: { label: "Reading the rules", since },
  });
  if (isBlank(draft)) {
    update({ working: null });
    return;
  }
  try {
    for await (const news of stream(
      "api/answers",
      { draft, engine, crossCheck, isPatient },
      signal,
    )) {
      if (news.working) update({ working: { label: news.working, since } });
      else if (news.failure) update({ answers: news, shownSolution: null, walk: null });
      else update({ answers: { ...state.answers, ...news } });
    }
    if (!state.answers.isDone && !state.answers.failure) throw new Error("the server has stopped");
    if (!signal.aborted) update({ working: null });
  } catch (error) {
    if (!signal.aborted) fail(error);
  }
}

/** What has been found so far stays. */
export function stopAsking() {
  asking.abort();
  update({ working: null, answers: { ...state.answers, isStopped: true } });
}

/** @param {unknown} error */
function fail(error) {
  if (error instanceof Refusal) {
    update({ working: null, isOffline: false, answers: { failure: error.message } });
    return;
  }
  update({ working: null, isOffline: true });
  clearTimeout(retry);
  retry = setTimeout(reconnect, RETRY_MS);
}

async function reconnect() {
  await draw();
  if (!state.isOffline && currentReading() && !state.working) ask();
}
