// Building elements, and writing numbers. Text only ever becomes a text node, so no name can be markup.

const SVG_TAGS = new Set(["svg", "path"]);

/** `h("a.button.quiet", {href, onclick}, children...)`. Null, false and empty children or attributes are left out. */
function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const scrollers = (container) => [...container.querySelectorAll(".panel, .scroller")];
const keyed = (container) => [...container.querySelectorAll("[data-key]")];

/** `fill`, for a new state of the same content: what was typed, opened, focused and scrolled stays so. */
function refill(container, ...children) {
  const offsets = scrollers(container).map((one) => [one.scrollLeft, one.scrollTop]);
  const before = new Map(keyed(container).map((one) => [one.dataset.key, one]));
  const focused = document.activeElement;
  fill(container, children);
  for (const one of keyed(container)) {
    const old = before.get(one.dataset.key);
    if (old?.open) one.open = true;
    if (old?.value && one.matches("input")) one.value = old.value;
    if (one.type === "search") one.dispatchEvent(new Event("input"));
    if (old === focused) one.focus({ preventScroll: true });
  }
  scrollers(container).forEach((one, position) => one.scrollTo(...(offsets[position] ?? [0, 0])));
}

/** Right-to-left names must not reorder the words around them. */
const isolated = (text) => h("bdi", null, text);
const icon = (d) => h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, h("path", { d }));
const keyHints = (keys) => h("span.keys", null, keys.filter(Boolean).map(([key, effect]) => h("span", null, h("kbd", null, key), effect)));
const percent = (share) => `${100 * share}%`;
const address = (parts) => `#${new URLSearchParams(parts)}`;
const grouped = (count) => count.toLocaleString("en");
const counted = (count, one, many = `${one}s`) => `${grouped(count)} ${count === 1 ? one : many}`;

/** The bar at the bottom must not cover the last row. */
function leaveRoomFor(bar) {
  document.body.style.paddingBottom = `${bar.offsetHeight}px`;
}

/** A moment: 1:05, or 1:02:05. */
function clock(seconds) {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

/** With any hundredths: 1:05.25. */
function exactClock(seconds) {
  const hundredths = Math.round(100 * seconds);
  return clock(hundredths / 100) + String((hundredths % 100) / 100).slice(1);
}

/** A length of time: 12 s, 3 min 5 s, or 2 h 10 min. */
function lasting(seconds) {
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${grouped(Math.floor(whole / 3600))} h ${Math.floor(whole / 60) % 60} min`;
}

const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", "’": "'", _: " " };

/** The form in which text is searched: no case and no accents. */
function folded(text) {
  return text.toLowerCase().normalize("NFKD").replace(/\p{M}|[øłđıßæœ’_]/gu, (found) => PLAIN_LETTERS[found] ?? "");
}

const searchable = new WeakMap();

/** A test of whether a folded text holds every word of the query. In Latin letters, a word counts from its start. */
function testFor(query) {
  const words = folded(query).split(/\s+/).map((word) => new RegExp(word.replace(/[^\w\P{ASCII}]/gu, "\\$&").replace(/^[a-z]/, "(?<![a-z])$&")));
  return (text) => words.every((word) => word.test(text));
}

function matching(items, query, textOf) {
  if (!query.trim()) return items;
  const test = testFor(query);
  return items.filter((item) => {
    if (!searchable.has(item)) searchable.set(item, folded(textOf(item)));
    return test(searchable.get(item));
  });
}

/** How long the view's lists were when it was last left, by their keys. */
let earlierLengths = {};

/** A list that builds `count` items, and then as many again as it has. */
function paged(selector, items, count, build, key = selector) {
  const list = h(selector, { "data-list": key });
  const more = h("button.more", { onclick: () => extend(list.children.length)[0].querySelector("a, button, input")?.focus() });
  function extend(step) {
    const added = items.slice(list.children.length, list.children.length + step).map((item) => h("li", null, build(item)));
    list.append(...added);
    const left = items.length - list.children.length;
    more.textContent = `Show more (${grouped(left)} left)`;
    more.hidden = !left;
    return added;
  }
  extend(Math.max(count, earlierLengths[key] ?? 0));
  return [list, more];
}
