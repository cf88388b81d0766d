// Draws a plan: a row for each operator, with its branches on the left. An operator with one input stands straight
// above it, so that a long chain takes no width.

const data = JSON.parse(document.getElementById("data").textContent);

/** An element. Children that are strings become text, never markup. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function operatorsOf(tree) {
  const operators = tree.map(([text, parent, stage, held]) => ({ text: data.texts[text], parent, stage, held, below: [] }));
  operators.forEach((operator) => operators[operator.parent]?.below.push(operator));
  return operators;
}

/** Gives each operator the classes of its cells. `rails` are the cells that pass by everything under it. */
function layOut(operators) {
  for (const operator of operators) {
    const parent = operators[operator.parent];
    const down = operator.below.length ? " down" : "";
    if (!parent || (parent.below.length === 1 && !operator.held)) {
      operator.rails = parent ? parent.rails : [];
      operator.cells = [...operator.rails, "node" + (parent ? " up" : "") + down];
    } else {
      const onward = parent.below.at(-1) === operator ? "" : "up down";
      operator.rails = [...parent.rails, onward];
      operator.cells = [...parent.rails, `branch up ${onward}${operator.held ? " held" : ""}`, "node" + down];
    }
  }
}

function drawOperator(operator, statement, mark) {
  const name = operator.text.match(/^['!]?\w*/)[0];
  const rest = operator.text.slice(name.length);
  const fallback = statement.fallbacks.find((text) => rest.includes(text));
  const text = element("span", "text", element("b", "", name));
  const cells = operator.cells.map((cell) => element("span", "cell " + cell));
  const row = element("div", "row " + mark, ...cells, text);
  if (fallback) {
    const at = rest.indexOf(fallback);
    text.append(...withColumns(rest.slice(0, at), statement), element("mark", "", ...withColumns(fallback, statement)));
    text.append(...withColumns(rest.slice(at + fallback.length), statement));
    const tag = row.appendChild(element("span", "tag fallback", "fallback"));
    tag.title = "The marked expression is a CodegenFallback, so this operator is in no compiled stage.";
  } else {
    text.append(...withColumns(rest, statement));
  }
  text.onclick = () => getSelection().isCollapsed && row.classList.toggle("open");
  return row;
}

/** Draws `tree`, and gives the rows at the positions in `marked` the class `mark`. */
function drawTree(tree, statement, marked = [], mark = "") {
  const operators = operatorsOf(tree);
  const changed = new Set(marked);
  const drawing = document.createDocumentFragment();
  let group = drawing;
  layOut(operators);
  operators.forEach((operator, position) => {
    const row = drawOperator(operator, statement, changed.has(position) ? mark : "");
    // A few changed rows are shown whole. Many would bury the tree's shape.
    row.classList.toggle("open", changed.has(position) && changed.size <= 8);
    if (operator.stage === null) {
      group = drawing;
    } else if (operator.stage !== operators[position - 1]?.stage) {
      group = drawing.appendChild(element("div", "stage"));
      group.style.setProperty("--hue", (150 + operator.stage * 67) % 360);
      row.append(element("span", "tag number", `stage ${operator.stage}`));
    }
    group.append(row);
  });
  document.getElementById("tree").replaceChildren(drawing);
}

