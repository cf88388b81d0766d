// Finds the columns in an operator's text, and says where the one under the pointer comes from.

/** `text` as strings and elements. A `name#12` is a column only if column 12 has that name, so 'Brand#12' is not. */
function withColumns(text, statement) {
  const parts = [];
  let done = 0;
  for (const id of text.matchAll(/#(\d+)L?/g)) {
    const column = statement.columns[id[1]];
    const start = id.index - column?.name.length;
    if (!column || text.slice(Math.max(start, 0), id.index).toLowerCase() !== column.name.toLowerCase()) continue;
    // A name such as sum(price#3) has another column in it, which has been taken already.
    const from = Math.max(start, done);
    const end = id.index + id[0].length;
    const span = element("span", "column", text.slice(from, end));
    span.dataset.id = id[1];
    span.onmouseenter = () => showOrigin(span, statement);
    span.onmouseleave = hideOrigin;
    parts.push(text.slice(done, from), span);
    done = end;
  }
  return [...parts, text.slice(done)];
}

/** The columns that `id` is computed from, at however many removes, and that are computed from no others. */
function sourcesOf(id, columns) {
  const reached = new Set(columns[id].inputs);
  reached.forEach((input) => columns[input]?.inputs.forEach((earlier) => reached.add(earlier)));
  return [...reached].filter((input) => columns[input]?.inputs.length === 0);
}

function showOrigin(span, { columns }) {
  const { id } = span.dataset;
  const tip = document.getElementById("tip");
  const line = (id, rest) => element("p", "", element("code", "column", `${columns[id].name}#${id}`), rest);
  const shorten = (text) => (text.length > 400 ? text.slice(0, 400) + "…" : text);
  const sources = sourcesOf(id, columns).slice(0, 8);
  tip.replaceChildren(line(id, `: ${columns[id].type}`), element("p", "", shorten(columns[id].origin) + "."));
  tip.append(...sources.map((source) => line(source, `: ${shorten(columns[source].origin)}.`)));
  tip.hidden = false;
  const box = span.getClientRects()[0];
  const fitsBelow = box.bottom + tip.offsetHeight + 12 < innerHeight;
  tip.style.left = Math.max(8, Math.min(box.left, innerWidth - 488)) + "px";
  tip.style.top = (fitsBelow ? box.bottom + 6 : box.top - tip.offsetHeight - 6) + "px";
  document.querySelectorAll(`.column[data-id="${id}"]`).forEach((same) => same.classList.add("same"));
}

function hideOrigin() {
  document.getElementById("tip").hidden = true;
  document.querySelectorAll(".same").forEach((same) => same.classList.remove("same"));
}

