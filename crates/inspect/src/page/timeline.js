// The list of steps, and moving along it by mouse or keyboard. The address ends in #statement-frame.

const byId = (id) => document.getElementById(id);
const MAKERS = { analyzed: "Analyzer", optimized: "Optimizer", physical: "Planner", pipelines: "Execution" };
let statement;
let current = 0;
let stops = [];

function openStatement(number, frame) {
  statement = data.statements[number];
  byId("statement").value = number;
  byId("sql").textContent = statement.sql;
  byId("timeline").replaceChildren();
  stops = statement.frames.map((frame, position) => {
    if (frame.rule && frame.phase !== statement.frames[position - 1]?.phase) {
      byId("timeline").append(element("h3", "", MAKERS[frame.phase]));
    }
    if (frame.rule && frame.batch !== statement.frames[position - 1]?.batch) {
      byId("timeline").append(element("h4", "", frame.batch));
    }
    const stop = frame.rule
      ? element("button", "", element("small", "", frame.number), frame.title)
      : element("button", "landing", element("small", "", "●"), frame.title);
    stop.title = frame.title;
    stop.onclick = () => go(position);
    return byId("timeline").appendChild(stop);
  });
  go(frame);
}

function go(position) {
  stops[current]?.removeAttribute("aria-current");
  current = Math.max(0, Math.min(position, stops.length - 1));
  stops[current].setAttribute("aria-current", "step");
  stops[current].scrollIntoView({ block: "nearest" });
  byId("previous").disabled = current === 0;
  byId("next").disabled = current === stops.length - 1;
  history.replaceState(null, "", `#${byId("statement").value}-${current}`);

  const frame = statement.frames[current];
  byId("position").textContent = frame.rule ? `step ${frame.number}` : frame.phase;
  byId("before").disabled = !frame.rule;
  hideOrigin();
  drawNotes(frame);
  if (frame.rule && byId("before").checked) {
    drawTree(frame.before, statement, frame.removed, "removed");
  } else {
    drawTree(frame.tree, statement, frame.added, "added");
  }
  const firstChange = byId("tree").querySelector(".added, .removed");
  byId("tree").scrollTop = 0;
  if (firstChange?.getBoundingClientRect().top > innerHeight * 0.7) firstChange.scrollIntoView({ block: "center" });
}

/** The next frame, in the given direction, that ends a phase. */
function landing(direction) {
  let position = current + direction;
  while (statement.frames[position]?.rule) position += direction;
  return position;
}

const KEYS = new Map([
  ["ArrowRight", () => go(current + 1)],
  ["ArrowLeft", () => go(current - 1)],
  ["]", () => go(landing(1))],
  ["[", () => go(landing(-1))],
  ["Home", () => go(0)],
  ["End", () => go(Infinity)],
  ["b", () => byId("before").click()],
  ["w", () => byId("wrap").click()],
]);

document.onkeydown = (event) => {
  const action = KEYS.get(event.key.length === 1 ? event.key.toLowerCase() : event.key);
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target === byId("statement")) return;
  event.preventDefault();
  action();
};
byId("next").onclick = KEYS.get("ArrowRight");
byId("previous").onclick = KEYS.get("ArrowLeft");
byId("before").onchange = () => go(current);
byId("wrap").onchange = () => byId("tree").classList.toggle("wrap", byId("wrap").checked);
byId("statement").onchange = () => openStatement(byId("statement").value, 0);
byId("theme").onclick = () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
};

data.statements.forEach(({ sql, isInnerQuery }, number) => {
  byId("statement").add(new Option((isInnerQuery ? "The query of: " : "") + sql.slice(0, 60), number));
});
byId("statement").hidden = data.statements.length === 1;
const [, first = 0, firstFrame = 0] = location.hash.match(/^#(\d+)-(\d+)$/) ?? [];
openStatement(Math.min(first, data.statements.length - 1), Number(firstFrame));
