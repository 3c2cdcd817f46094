// Elements are built here and never parsed, so every string ends up as a text node.

const SVG = "http://www.w3.org/2000/svg";

/** `h("p.note", {title}, ...children)`. The properties may be left out, and so are empty children. */
export function h(selector, ...rest) {
  return build((tag) => document.createElement(tag), selector, rest);
}

export function svg(selector, ...rest) {
  return build((tag) => document.createElementNS(SVG, tag), selector, rest);
}

export function fill(element, ...children) {
  const kept = children.flat(Infinity).filter((child) => child instanceof Node || isText(child));
  element.replaceChildren(...kept);
  return element;
}

function isText(child) {
  return typeof child === "string" && child !== "";
}

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag || "div");
  const properties = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(properties)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") classes.push(value);
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.classList.add(...classes.filter(Boolean));
  return fill(element, rest);
}

const TAG = /(<\/?(?:[ibu]|m\d+)>)/;

export function untagged(text) {
  return text
    .split(TAG)
    .filter((_, place) => place % 2 === 0)
    .join("");
}

/** A subtitle's words with their italics, bold and underlining, and `wanted` marked in them. */
export function styled(text, wanted = null) {
  const looks = new Set();
  return text.split(TAG).map((piece, place) => {
    if (place % 2 === 0) {
      return [...looks].reduce((inner, look) => h(look, inner), marked(piece, wanted));
    }
    const look = piece.replace(/[</>]/g, "");
    if (piece[1] === "/") looks.delete(look);
    else if (look.length === 1) looks.add(look);
    return null;
  });
}

function marked(text, wanted) {
  const pieces = wanted ? text.split(wanted) : [text];
  return pieces.map((piece, place) => (place % 2 ? h("mark", piece) : piece));
}

export function inLanguage(language) {
  return { lang: language.tag, dir: language.right_to_left ? "rtl" : "ltr" };
}
