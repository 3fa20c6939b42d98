// Pages are built from nodes and text alone, so that nothing a person types can become markup.

/** @type {WeakMap<Element, string>} */
const painted = new WeakMap();

/**
 * `el("p.note", { title: "x" }, "text", node)`. Attributes are optional; false ones are left out.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {...(Dom.Attributes | Dom.Child)} rest
 */
export function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return /** @type {Dom.Html<Selector>} */ (
    fill(document.createElement(tag || "div"), classes, rest)
  );
}

/**
 * @param {string} selector
 * @param {...(Dom.Attributes | Dom.Child)} rest
 */
export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, rest);
}

/**
 * Rebuilds a node only when `key` changes: a button replaced under a finger loses the press.
 * @param {Element} node
 * @param {unknown} key
 * @param {() => Dom.Child} build
 */
export function paint(node, key, build) {
  const text = JSON.stringify([document.documentElement.lang, key]);
  if (painted.get(node) !== text) {
    painted.set(node, text);
    node.replaceChildren(...present(build()));
  }
}

/** @param {number} length */
export function range(length) {
  return Array.from({ length }, (_, index) => index);
}

/**
 * @template {Element} Made
 * @param {Made} node
 * @param {string[]} classes
 * @param {(Dom.Attributes | Dom.Child)[]} rest
 */
function fill(node, classes, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes ?? {})) {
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

/**
 * @param {unknown} child
 * @returns {(Node | string)[]}
 */
function present(child) {
  if (Array.isArray(child)) return child.flatMap(present);
  return isPresent(child) ? [child instanceof Node ? child : String(child)] : [];
}

/** @param {unknown} value */
function isPresent(value) {
  return value !== null && value !== undefined && value !== false;
}
