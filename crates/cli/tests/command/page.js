// Uses the page as a person would, and leaves its verdict in the title.

const all = (selector) => [...document.querySelectorAll(selector)];
const textOf = (selector) => all(selector).map((found) => found.textContent).join("\n");
const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
const stop = (title) => all("nav button").find((button) => button.title === title).click();
const background = () => getComputedStyle(document.body).backgroundColor;

function expect(what, holds) {
  if (!holds) throw new Error(what);
}

let errors = 0;
addEventListener("error", () => errors++);

try {
  expect("it opens on the parsed plan", textOf("#notes h2") === "Parsed Logical Plan");
  expect("the SQL is text", textOf("#sql").includes(HOSTILE) && textOf("#tree").includes(HOSTILE));
  press("ArrowRight");
  expect("a key takes a step", textOf("#position") === "step 1" && all(".row.added").length > 0);
  press("]");
  expect("a key skips to the end of a phase", textOf("#notes h2") === "Analyzed Logical Plan");

  stop("RewriteExceptAll");
  expect("the rule explains itself", textOf("#notes").includes("Rewrites EXCEPT ALL"));
  expect("its source is named", textOf("#notes").includes("set_operations/rewrite_except_all.rs"));
  expect("the new operators are marked", textOf(".row.added b").includes("Generate"));
  expect("the generator is flagged", textOf(".row mark").startsWith("replicaterows(") && all(".tag.fallback").length === 1);
  press("b");
  expect("the plan before can be seen", textOf(".row.removed b") === "Except");
  press("b");

  stop("Physical Plan");
  expect("stages are groups", all(".stage").length >= 3 && !textOf(".stage").includes("replicaterows"));
  expect("a literal is no column", textOf("#tree").includes("Brand#1") && !textOf(".column").includes("Brand"));
  const hover = (name) => all(".column").find((column) => column.textContent.startsWith(name)).dispatchEvent(new MouseEvent("mouseenter"));
  hover("n#");
  expect("a column has an origin", /Project computes it as \(id#\d+L \+ .*It comes from Range/.test(textOf("#tip:not([hidden])")));
  hover(HOSTILE);
  expect("no user's text became markup", textOf("#tip").includes(HOSTILE) && all("img").length === 0);

  const light = background();
  all("#theme")[0].click();
  expect("it can be dark", background() !== light);

  all("#statement")[0].value = 1;
  all("#statement")[0].dispatchEvent(new Event("change"));
  all("nav button").forEach(() => press("ArrowRight"));
  expect("every step of a large plan draws", textOf("#notes h2") === "Pipelines" && errors === 0);
  stop("Physical Plan");
  expect("a large plan is whole", all(".row").length > 100);
  expect("only its panels scroll", document.documentElement.scrollHeight <= innerHeight);
  expect("nothing was loaded", performance.getEntriesByType("resource").length === 0);
  document.title = "passed";
} catch (error) {
  document.title = `failed: ${error.message}`;
}
