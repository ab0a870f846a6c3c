// Where the widget is: in which corner, and in which element. A modal shuts out all that is not inside it, so the widget
// moves in, and is drawn in the top layer, where no ancestor can clip or cover it.
import { recall, remember } from "../page/storage.js";

const CORNERS = ["bottom right", "bottom left", "top left", "top right"];
const DIALOG = "[role=dialog], [role=alertdialog]";
/** How libraries mark the page behind a modal. */
const SHUT_OUT = "[data-aria-hidden], [data-base-ui-inert][aria-hidden], [inert]";

export class Placement {
  #host;
  #frame;

  /** @param {HTMLElement} host @param {HTMLElement} frame @param {AbortSignal} signal */
  constructor(host, frame, signal) {
    this.#host = host;
    this.#frame = frame;
    frame.dataset.corner = CORNERS.find((corner) => corner === recall("localStorage", "corner")) ?? CORNERS[0];
    this.isLauncherHidden = recall("localStorage", "hidden") === true;
    // A modal takes the focus as it opens, and gives it back as it closes.
    const follow = () => setTimeout(() => signal.aborted || this.attach(), 50);
    for (const type of ["focusin", "focusout", "close"]) addEventListener(type, follow, { capture: true, signal });
    signal.addEventListener("abort", () => host.remove());
  }

  get nextCorner() {
    return CORNERS[(CORNERS.indexOf(this.#frame.dataset.corner ?? "") + 1) % CORNERS.length];
  }

  get isLauncherHidden() {
    return this.#frame.classList.contains("unlaunched");
  }

  set isLauncherHidden(isHidden) {
    this.#frame.classList.toggle("unlaunched", isHidden);
    if (isHidden || recall("localStorage", "hidden")) remember("localStorage", "hidden", isHidden);
  }

  move() {
    this.#frame.dataset.corner = this.nextCorner;
    remember("localStorage", "corner", this.#frame.dataset.corner);
  }

  attach() {
    const home = topModal() ?? document.body;
    if (this.#host.parentNode !== home) home.append(this.#host);
    if (home !== document.body) for (const mark of ["aria-hidden", "inert"]) this.#host.removeAttribute(mark);
    if (!this.#frame.matches(":popover-open")) this.#frame.showPopover();
  }
}

function topModal() {
  const native = [...document.querySelectorAll("dialog:modal")];
  const isReachable = (/** @type {Element} */ dialog) => !dialog.closest("[aria-hidden=true], [inert], [data-closed]");
  const drawn = [...document.querySelectorAll(DIALOG)].filter(
    (dialog) => dialog.checkVisibility({ visibilityProperty: true }) && isReachable(dialog),
  );
  const others = drawn.filter((dialog) => dialog.ariaModal === "true" || document.querySelector(SHUT_OUT));
  const modals = native.length > 0 ? native : others;
  return modals.findLast((modal) => modal.contains(document.activeElement)) ?? modals.at(-1);
}
