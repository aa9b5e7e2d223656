// Draws the page and handles clicks and keys. Users' text is only ever set as `textContent`.

import { Draft, call, editor } from "./server.js";
import { language, say, sayFlags } from "./strings.js";
import { find, hasWords, measure, toggled } from "./summary.js";

const DRAFT_DELAY = 300; // milliseconds after the last change
const $ = (id) => document.getElementById(id);
const box = $("summary");

let state, draft, draftTimer;
let spans = []; // an element for each sentence
let busy = false;

function showError(error) {
  $("error").textContent = error?.message ?? "";
  $("error").hidden = !error;
}

// Runs one move between articles at a time. The box takes no typing meanwhile, as it would be lost.
async function move(steps) {
  if (busy) return;
  busy = box.readOnly = true;
  clearTimeout(draftTimer);
  try {
    await steps();
    showError(null);
  } catch (error) {
    showError(error);
  } finally {
    busy = box.readOnly = false;
  }
}

async function open(key) {
  state = await call("open", { key: key ?? "" });
  const { article, progress } = state;
  // A reload comes back to an earlier article too.
  history.replaceState(null, "", location.search + (article ? `#${article.key}` : ""));
  $("name").textContent = state.name;
  $("command").textContent = `gistmill retrain --name ${state.name}`;
  Object.assign($("bar"), { hidden: false, max: progress.goal || 1, value: progress.all });
  const counts = [progress.all, progress.goal, progress.yours, progress.left];
  $("progress").textContent = say(progress.all >= 100 ? "enough" : "progress", ...counts);
  $("back").disabled = $("return").disabled = !state.previous;
  $("work").hidden = !article;
  $("finished").hidden = Boolean(article);
  draft = article && new Draft(state.name, article.key);
  if (article) showArticle(article);
}

function showArticle(article) {
  $("article").lang = box.lang = article.language;
  for (const field of ["id", "title", "query"]) $(field).textContent = article[field] ?? "";
  const blocks = document.createDocumentFragment();
  spans = article.sentences.map((sentence, index) => {
    const opensDocument = index > 0 && sentence.document !== article.sentences[index - 1].document;
    if (opensDocument) blocks.append(document.createElement("hr"));
    if (index === 0 || opensDocument || sentence.paragraph) {
      blocks.append(Object.assign(document.createElement("p"), { dir: "auto" }));
    }
    const span = sentenceElement(sentence, index);
    blocks.lastChild.append(span, article.spaced ? " " : "");
    return span;
  });
  $("sentences").replaceChildren(blocks);
  $("note").textContent = noteOn(article);
  $("stored").textContent = "";
  box.value = draft.unsent ?? article.text;
  document.activeElement.blur();
  scrollTo(0, 0);
  showSummary();
}

function sentenceElement(sentence, index) {
  const span = document.createElement("span");
  Object.assign(span, { className: "sentence", textContent: sentence.text, tabIndex: -1 });
  span.setAttribute("role", "button");
  if (index < 9) span.dataset.key = index + 1;
  // Dragging over words, to copy them, is no click.
  span.onclick = () => getSelection().isCollapsed && pick(index);
  return span;
}

function noteOn(article) {
  if (article.state === "saved") return say("wasSaved");
  const notes = article.state === "skipped" ? [say("wasSkipped")] : [];
  notes.push(say(article.suggestion ? "suggested" : "fresh"));
  if (article.flags.length) notes.push(sayFlags(article.flags));
  return notes.join(" ");
}

function showSummary() {
  const { article } = state;
  const { limit, sentences, spaced } = article;
  spans.forEach((span, n) => span.setAttribute("aria-pressed", !!find(box.value, sentences[n])));
  const sizes = measure(box.value, article);
  // Without spaces, a word is a character, and one count of them is enough.
  const unspaced = limit?.unit === "chars" ? "chars" : "words";
  const units = ["sentences", ...(spaced ? ["words", "chars"] : [unspaced])];
  const parts = units.map((unit) => {
    const size = limit?.unit === unit ? say("limit", sizes[unit], limit.value) : sizes[unit];
    return say(unit === "words" && !spaced ? "chars" : unit, size);
  });
  $("length").textContent = parts.join(" · ");
  $("length").classList.toggle("over", Boolean(limit) && sizes[limit.unit] > limit.value);
}

function changed() {
  showSummary();
  draft.keep(box.value);
  $("stored").textContent = "";
  clearTimeout(draftTimer);
  const kept = () => {
    showError(null);
    if (draft?.unsent === null && !busy) $("stored").textContent = say("draftKept");
  };
  draftTimer = setTimeout(() => draft.flush().then(kept, showError), DRAFT_DELAY);
}

function pick(index) {
  if (busy || !spans[index]) return;
  box.value = toggled(box.value, state.article, index);
  changed();
}

function clear() {
  // Unlike setting the value, this can be undone.
  box.focus();
  box.select();
  document.execCommand("delete");
  box.blur();
}

function step(by) {
  const at = spans.indexOf(document.activeElement);
  spans[Math.min(Math.max(at + by, 0), spans.length - 1)].focus();
}

const save = () =>
  move(async () => {
    if (!hasWords(box.value)) throw new Error(say("empty"));
    await draft.send("save", box.value);
    await open(state.next);
  });

const skip = () =>
  move(async () => {
    await draft.flush();
    await call("skip", { key: draft.key });
    await open(state.next);
  });

const back = () =>
  move(async () => {
    await draft?.flush();
    if (state.previous) await open(state.previous);
  });

function actionFor(event) {
  const key = event.key.toLowerCase();
  if (!state.article) return key === "b" && back;
  if (event.ctrlKey || event.metaKey) return key === "enter" && save;
  if (event.altKey) return null;
  if (event.target === box) return key === "escape" && (() => box.blur());
  if (/^[1-9]$/.test(key)) return () => pick(key - 1);
  const focused = spans.indexOf(event.target);
  if (key === " " && focused >= 0) return () => pick(focused);
  const moves = { arrowdown: () => step(1), arrowup: () => step(-1) };
  return { s: skip, b: back, c: clear, e: () => box.focus(), ...moves }[key];
}

function onKey(event) {
  // While Chinese or Vietnamese is being composed, the keys are the input method's.
  const action = state && !event.isComposing && actionFor(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || event.key.startsWith("Arrow")) action();
}

document.documentElement.lang = language;
for (const element of document.querySelectorAll("[data-say]")) {
  element.textContent = say(element.dataset.say);
}
if (editor) {
  localStorage.setItem("editor", editor);
  $("editor").textContent = editor;
  box.oninput = changed;
  for (const [id, action] of Object.entries({ save, skip, back, return: back })) {
    // The second click of a double click would land on the next article.
    $(id).onclick = (event) => event.detail < 2 && action();
  }
  addEventListener("keydown", onKey);
  move(() => open(location.hash.slice(1)));
} else {
  $("welcome").hidden = false;
  $("who").value = localStorage.getItem("editor") ?? "";
  $("who").focus();
}
