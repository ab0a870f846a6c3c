/** Runs in the page. Names each text or box that leaves the screen, or a box around it that cannot be scrolled. */
export function overflows() {
  const found = new Set();
  const screen = document.documentElement;
  if (screen.scrollWidth > screen.clientWidth) found.add(`the page is ${screen.scrollWidth} px wide`);
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const range = document.createRange();
    range.selectNodeContents(walker.currentNode);
    const text = range.getBoundingClientRect();
    if (text.width === 0) continue;
    for (let box = walker.currentNode.parentElement; box; box = box.parentElement) {
      const { display, overflowX, position } = getComputedStyle(box);
      if (box.role === "tablist" && overflowX === "auto") break;
      if (["inline", "contents"].includes(display)) continue;
      const { left, right, top, bottom } = box.getBoundingClientRect();
      const isBeside = text.left < Math.max(left, 0) - 1 || text.right > Math.min(right, innerWidth) + 1;
      const isAboveOrBelow = overflowX === "visible" && (text.top < top - 3 || text.bottom > bottom + 3);
      const isInTabList = box.closest("[role=tablist]") !== null;
      if (isInTabList ? text.width > innerWidth || isAboveOrBelow : isBeside || isAboveOrBelow) {
        found.add(
          `“${walker.currentNode.nodeValue.slice(0, 12)}” leaves <${box.localName} class="${box.className.slice(0, 40)}">`,
        );
      }
      if (["fixed", "absolute"].includes(position)) break;
    }
  }
  return [...found];
}
