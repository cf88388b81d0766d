// The panel that explains a step or a phase.

const PHASE_NOTES = {
  parsed: "The statement as it was written. A `'` marks what is not resolved yet. Press → to watch each rule change it.",
  analyzed: "Every name is resolved and every type is checked. Each column has an id: point at one to see where it comes from.",
  optimized: "The same rows, at less cost, in the few operators that can run.",
  physical: "Each operator has an algorithm, and an `Exchange` stands wherever Spark would move rows. The operators of a stage are compiled together.",
  pipelines: "What runs on this machine. Rows flow through a pipeline from its source to its sink, on all cores.",
};

/** A rule's comment: paragraphs with `code` and *stress* in them, and fenced blocks. */
function markdown(comment) {
  const inline = (piece, at) => {
    if (at % 2 === 0) return piece;
    return element(piece.startsWith("`") ? "code" : "em", "", piece.slice(1, -1));
  };
  const paragraph = (text) => element("p", "", ...text.split(/(`[^`]+`|\*\w[^*]*\*)/).map(inline));
  const prose = (text) => text.split(/\n\n|\n(?=- )/).filter((text) => text.trim()).map(paragraph);
  return comment.split(/^```.*\n?/m).flatMap((part, at) => (at % 2 ? [element("pre", "", part.trimEnd())] : prose(part)));
}

function describeChange(frame) {
  if (!frame.added.length && !frame.removed.length) {
    return markdown("It changed something that plans do not print, such as whether a column can be NULL.");
  }
  const MOST = 6;
  const gone = frame.removed.slice(0, MOST).map((row) => element("pre", "change removed", data.texts[frame.before[row][0]]));
  const count = (rows) => `${rows.length} operator${rows.length === 1 ? "" : "s"}`;
  const words = `It took out ${count(frame.removed)} and put in ${count(frame.added)}, marked in the plan.`;
  const more = frame.removed.length > MOST ? [element("p", "where", "Press B to see all that it took out.")] : [];
  return [element("p", "", words), ...gone, ...more];
}

function drawNotes(frame) {
  const notes = [element("h2", "", frame.title)];
  const rule = data.rules[frame.rule];
  if (frame.rule) {
    notes.push(element("p", "where", `Step ${frame.number}, in the batch “${frame.batch}”`));
    if (rule) notes.push(element("p", "where", rule.path), ...markdown(rule.comment.replace("```sql", "For example:\n```sql")));
    notes.push(element("h3", "", "What it did here"), ...describeChange(frame));
  } else {
    notes.push(...markdown(PHASE_NOTES[frame.phase]));
  }
  document.getElementById("notes").replaceChildren(...notes);
}

