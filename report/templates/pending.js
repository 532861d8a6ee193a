// Corrections that were typed into the page on disk. They wait in the browser until they are saved as a file.

const COLUMNS = ["video", "at", "speaker", "face", "role", "x", "entry"];
const STORAGE_KEY = `castlist corrections ${location.pathname}`;

/** Rows of the file, by the person that they point at. */
let pending = new Map(storedCorrections());

addEventListener("storage", (event) => {
  if (event.key !== STORAGE_KEY) return;
  pending = new Map(storedCorrections()); // another tab changed them
  showPending();
});

/** A row is kept until the folder's corrections have it. */
function storedCorrections() {
  try {
    const stored = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? [];
    return stored.filter(([, row]) => !DATA.entries.includes(row.entry));
  } catch {
    return []; // storage is turned off; corrections then last as long as the tab
  }
}

function correctionsChanged() {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify([...pending]));
  } catch {
    window.onbeforeunload = pending.size ? (event) => event.preventDefault() : null;
  }
  showPending();
}

/** A cell that no spreadsheet runs as a formula. castlist takes the guarding apostrophe off again. */
function csvCell(value) {
  const text = String(value ?? "").replace(/^(?=[' ]*[=+\-@\t\r])/, "'");
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function saveCorrections() {
  const rows = [COLUMNS, ...[...pending.values()].map((row) => COLUMNS.map((column) => row[column]))];
  const text = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join("");
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  h("a", { href, download: "corrections.csv" }).click();
  for (const row of pending.values()) row.isSaved = true;
  correctionsChanged();
}

function discardCorrections() {
  if (!confirm("Discard the corrections typed here? A file that you saved is not changed.")) return;
  pending.clear();
  correctionsChanged();
  for (const form of document.querySelectorAll("form.correction")) form.reset();
}

function showPending() {
  const bar = document.getElementById("pending");
  bar.hidden = !pending.size;
  if (!bar.children.length) {
    fill(bar,
      h("strong", { role: "status" }),
      h("span.muted", null, "Apply the saved file with ", h("code", null, "castlist correct OUT --from corrections.csv")),
      h("button", { onclick: discardCorrections }, "Discard"),
      h("button.primary", { onclick: saveCorrections }, "Save corrections"));
  }
  const isSaved = [...pending.values()].every((row) => row.isSaved);
  bar.firstChild.textContent = counted(pending.size, "correction") + (isSaved ? " saved" : "");
  leaveRoomFor(bar);
}

/** Fields for one person's name and role. Enter moves on to the next person. */
function correctionForm(video, person) {
  const { at, column, x } = person.handle;
  const key = JSON.stringify([video, at, column, x]);
  const { name, role, verdicts } = personFields(video, person, (given) => {
    name.value = given;
    record();
  });
  const form = h("form.correction", { oninput: record, onsubmit: moveOn, onkeydown: submitOnEnter }, name, role, verdicts);

  function record() {
    // The entry tells this row from the same one in a file that was added before.
    const row = { video, at, x, [column]: name.value.trim(), role: role.value, entry: `e${Date.now()}` };
    if (row[column] || row.role) pending.set(key, row);
    else pending.delete(key);
    correctionsChanged();
  }
  function submitOnEnter(event) {
    if (event.key === "Enter" && event.target === name && !event.isComposing) moveOn(event);
  }
  function moveOn(event) {
    event.preventDefault();
    const fields = [...document.querySelectorAll("form.correction input")].filter((field) => field.offsetParent);
    (fields[fields.indexOf(name) + 1] ?? document.querySelector("#pending .primary"))?.focus();
  }

  name.value = pending.get(key)?.[column] ?? "";
  role.value = pending.get(key)?.role ?? "";
  return form;
}

correctionsChanged(); // those that have been applied leave the storage
start();
