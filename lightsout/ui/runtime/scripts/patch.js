// Brings the page in line with new HTML while keeping the elements that stay, and so their focus,
// hover and running transitions. A change of `data-key` replaces an element whole.

/** Set by the page, not by Python. */
const PAGE_ATTRIBUTES = ["data-fit", "data-foreseen", "data-preview", "data-roving", "data-side", "data-lm-suppress-shortcuts"];

export function patchChildren(parent, wanted) {
  const targets = [...wanted.childNodes];
  targets.forEach((target, index) => {
    const node = parent.childNodes[index];
    if (!node) parent.append(target);
    else if (!isSameKind(node, target)) node.replaceWith(target);
    else if (node.nodeType === Node.ELEMENT_NODE) patchElement(node, target);
    else if (node.data !== target.data) node.data = target.data;
  });
  while (parent.childNodes.length > targets.length) parent.lastChild.remove();
}

function isSameKind(node, target) {
  return (
    node.nodeName === target.nodeName &&
    ["class", "data-key"].every((name) => node.getAttribute?.(name) === target.getAttribute?.(name))
  );
}

function patchElement(element, target) {
  for (const name of element.getAttributeNames()) {
    const isOurs = PAGE_ATTRIBUTES.includes(name) || (name === "tabindex" && "roving" in element.dataset);
    if (!target.hasAttribute(name) && !isOurs) element.removeAttribute(name);
  }
  for (const { name, value } of target.attributes) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  if (!("canvas" in element.dataset)) patchChildren(element, target);
}
