// The box's text is the only state. A sentence counts as picked while the text holds it, so
// clicking and typing can be mixed, and neither undoes the other.

// Where the text holds the sentence, whole or as the model trimmed it: [start, end], or null.
export function find(text, sentence) {
  for (const form of [sentence.text, sentence.suggested].filter(Boolean)) {
    for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + 1)) {
      const before = text.slice(0, at);
      // Not the tail of a longer sentence, as "Lan agreed." is of "Later Lan agreed."
      if (!/[\p{L}\p{N},，] ?$/u.test(before.slice(-2))) return [at, at + form.length];
    }
  }
  return null;
}

// The text with one sentence taken out, or put in at its place in the article's order.
export function toggled(text, article, index) {
  const span = find(text, article.sentences[index]);
  if (span) return joined(article, text.slice(0, span[0]), text.slice(span[1]));
  const later = article.sentences.slice(index + 1).map((sentence) => find(text, sentence));
  const at = later.find(Boolean)?.[0] ?? text.length;
  return joined(article, text.slice(0, at), article.sentences[index].text, text.slice(at));
}

function joined(article, ...parts) {
  const space = article.spaced ? " " : "";
  // A heading, or anything else with no stop, keeps a line of its own.
  const after = (part) => (/[.!?…。！？]["'”’)）」]*$/.test(part) ? space : "\n");
  const kept = parts.map((part) => part.trim()).filter(Boolean);
  return kept.map((part, n) => (n + 1 < kept.length ? part + after(part) : part)).join("");
}

// As gistmill counts: words between spaces, or characters in a language that has no spaces.
export function measure(text, article) {
  const parts = text.split(/\s+/).filter(Boolean);
  // The article's own sentences count as it split them. The browser splits what was typed.
  let [typed, picked] = [text, 0];
  for (const sentence of article.sentences) {
    const span = find(typed, sentence);
    if (span) [typed, picked] = [`${typed.slice(0, span[0])}\n${typed.slice(span[1])}`, picked + 1];
  }
  const segments = new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(typed);
  return {
    words: article.spaced ? parts.length : [...parts.join("")].length,
    chars: [...text.trim()].length,
    sentences: picked + [...segments].filter(({ segment }) => hasWords(segment)).length,
  };
}

export function hasWords(text) {
  return /[\p{L}\p{N}]/u.test(text);
}
