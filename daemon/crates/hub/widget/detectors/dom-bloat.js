import { HOST_TAG, counted, elementsWithText, figure, gist, isDrawn, selectorOf } from "../page/util.js";

const WARNING = 800;
const ERROR = 1500;

export function elementCount() {
  return document.getElementsByTagName("*").length - document.getElementsByTagName(HOST_TAG).length;
}

/** @type {import("../page/audits.js").Audit} */
export const domBloat = { find, recheck };

/** @returns {import("../monitor.js").Finding[]} */
function find() {
  const nodeCount = elementCount();
  if (nodeCount < WARNING) return [];
  let widest = { element: /** @type {Element} */ (document.body), childCount: 0 };
  for (const element of document.body.querySelectorAll("*")) {
    const childCount = element.childElementCount;
    if (childCount > widest.childCount) widest = { element, childCount };
  }
  const selector = selectorOf(widest.element);
  const firstText = document.createTreeWalker(widest.element, NodeFilter.SHOW_TEXT).nextNode()?.parentElement;
  const anchor = { advice: `Show the content of ${selector} again`, selector, text: gist(firstText?.textContent) };
  return [
    {
      // What nobody could see need not be seen again.
      anchor: isDrawn(widest.element) ? anchor : undefined,
      severity: nodeCount >= ERROR ? "error" : "warning",
      title: `${figure(nodeCount)} elements on the page`,
      description: `Past ${WARNING}, each update gets slower. ${selector} alone has ${counted(widest.childCount, "child", "children")}.`,
      evidence: { nodeCount, selector, childCount: widest.childCount },
    },
  ];
}

/**
 * A shorter list is known by its first row, since its place may hold a skeleton. Only one with no text is known by its place.
 * @type {import("../monitor.js").Reading["recheck"]}
 */
function recheck({ anchor: { selector, text }, mayBeRemoved }) {
  if (!selector || mayBeRemoved) return { subject: "clean" };
  const list = document.querySelector(selector);
  const isInPlace = list !== null && list.childElementCount > 1 && isDrawn(list);
  return { subject: (text ? elementsWithText(text).some(isDrawn) : isInPlace) ? "clean" : "absent" };
}
