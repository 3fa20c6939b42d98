// Pages are built from nodes and text alone, so that nothing a person types can become markup.

const painted = new WeakMap();

/** `el("p.note", { title: "x" }, "text", node)`. Attributes are optional; false ones are left out. */
export function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag || "div"), classes, rest);
}

export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, rest);
}

/** Rebuilds a node only when `key` changes: a button replaced under a finger loses the press. */
export function paint(node, key, build) {
  const text = JSON.stringify([document.documentElement.lang, key]);
  if (painted.get(node) !== text) {
    painted.set(node, text);
    node.replaceChildren(...present([build()]));
  }
}

export function range(length) {
  return Array.from({ length }, (_, index) => index);
}

function fill(node, classes, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      node.addEventListener(name, value);
    } else if (isPresent(value)) {
      node.setAttribute(name, value === true ? "" : value);
    }
  }
  if (classes.length > 0) node.classList.add(...classes);
  node.append(...present(rest));
  return node;
}

function present(children) {
  return children.flat(Number.POSITIVE_INFINITY).filter(isPresent);
}

function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}
