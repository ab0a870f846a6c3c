// The launcher and its panel, in a shadow root so that no style gets in or out.
/** @import { Hub } from "../hub.js" */
/** @import { Snapshot } from "../monitor.js" */
import { recall, remember } from "../page/storage.js";
import { HOST_TAG, counted } from "../page/util.js";
import { isDark } from "../proof/setting.js";
import { h, redraw } from "./dom.js";
import { IssueList } from "./issue-list.js";
import { Placement } from "./placement.js";
import { styles } from "./styles.js";
import { agentOf, drawAgent, drawImpact, drawVitals, vitalsOf } from "./summary.js";

const SHORTCUT = "Alt+Shift+W";

export class Widget {
  #host = document.createElement(HOST_TAG);
  #agent = h("div", { class: "agent", role: "status" });
  #vitals = h("dl", { class: "vitals" });
  #impact = h("footer", {});
  #tools = h("div", { class: "tools" });
  #hint = h("p", { class: "hint" }, `The launcher is hidden. ${SHORTCUT} opens this panel.`);
  #launcher = h("button", {
    class: "launcher",
    title: SHORTCUT,
    "aria-controls": "panel",
    "aria-keyshortcuts": SHORTCUT,
    onclick: () => this.#setOpen({ isOpen: !this.isOpen }),
  });
  #frame = h("div", { class: "frame", popover: "manual" });
  /** @type {Element | null} What had the focus when the shortcut took it. */
  #cameFrom = null;
  #placement;
  #panel;
  #issues;
  #hub;
  #refresh;

  /** @param {Hub} hub @param {() => Promise<void>} refresh @param {AbortSignal} signal */
  constructor(hub, refresh, signal) {
    this.#hub = hub;
    this.#refresh = refresh;
    this.#issues = new IssueList(hub, refresh);
    this.#placement = new Placement(this.#host, this.#frame, signal);
    // The tools are drawn at the top, but come last for the keyboard.
    this.#panel = h(
      "section",
      {
        id: "panel",
        "aria-label": "Wensity devtools",
        tabindex: "-1",
        hidden: recall("sessionStorage", "open") !== true,
      },
      h("header", {}, h("h2", {}, "Wensity"), h("span", { class: "project" }, hub.projectId)),
      this.#hint,
      this.#agent,
      this.#vitals,
      this.#issues.element,
      this.#impact,
      this.#tools,
    );
    this.#frame.append(this.#launcher, this.#panel);
    this.#frame.hidden = true;
    this.#launcher.ariaExpanded = String(this.isOpen);
    this.#drawTools();
    // On the window and ahead of the page, since a modal would take Escape for itself.
    addEventListener("keydown", (event) => this.#onKey(event), { capture: true, signal });
    for (const type of ["click", "mousedown", "keydown", "keyup"]) {
      this.#host.addEventListener(type, (event) => event.stopPropagation());
    }
    const root = this.#host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [styles];
    root.append(this.#frame);
  }

  get isOpen() {
    return !this.#panel.hidden;
  }

  /** @param {Snapshot} snapshot */
  draw(snapshot) {
    this.#frame.hidden = false;
    this.#frame.classList.toggle("dark", isDark());
    const agent = agentOf(this.#hub);
    redraw(this.#launcher, { count: snapshot.issues.length, agent }, ({ count }) => [
      h("span", { class: `dot ${agent.tone}`, title: agent.label, "aria-hidden": "true" }),
      count === 0 ? "No issues" : counted(count, "issue"),
      h("span", { class: "unseen" }, `. ${agent.label}. Wensity devtools`),
    ]);
    if (this.isOpen) {
      redraw(this.#agent, agent, drawAgent);
      redraw(this.#vitals, vitalsOf(snapshot), drawVitals);
      redraw(this.#impact, this.#hub.impact, drawImpact);
      this.#issues.draw(snapshot.issues);
    }
    this.#placement.attach();
  }

  #drawTools() {
    const placement = this.#placement;
    /** @param {string} name @param {string} text @param {string} label @param {() => void} act */
    const tool = (name, text, label, act) => {
      const onclick = () => {
        act();
        this.#drawTools();
      };
      return h("button", { name, title: label, "aria-label": label, onclick }, text);
    };
    redraw(
      this.#tools,
      { corner: placement.nextCorner, isHidden: placement.isLauncherHidden },
      ({ corner, isHidden }) => [
        tool("move", "Move", `Move to the ${corner}`, () => placement.move()),
        tool("hide", isHidden ? "Show" : "Hide", `${isHidden ? "Show" : "Hide"} the launcher`, () => {
          placement.isLauncherHidden = !isHidden;
        }),
        tool("close", "✕", "Close the panel", () => this.#leave()),
      ],
    );
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const isInside = event.target === this.#host;
    const isShortcut = event.altKey && event.shiftKey && event.code === "KeyW" && !event.ctrlKey && !event.metaKey;
    if (!isShortcut && !(event.key === "Escape" && isInside && this.isOpen)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (isInside && this.isOpen) return this.#leave();
    this.#cameFrom = isInside ? null : document.activeElement;
    this.#placement.attach();
    this.#setOpen({ isOpen: true });
    this.#panel.focus();
  }

  #leave() {
    this.#setOpen({ isOpen: false });
    const isFromPage = this.#cameFrom instanceof HTMLElement && this.#cameFrom !== document.body;
    (isFromPage ? /** @type {HTMLElement} */ (this.#cameFrom) : this.#launcher).focus();
    this.#cameFrom = null;
  }

  /** @param {{ isOpen: boolean }} state */
  #setOpen({ isOpen }) {
    this.#panel.hidden = !isOpen;
    this.#launcher.ariaExpanded = String(isOpen);
    remember("sessionStorage", "open", isOpen);
    if (isOpen) void this.#refresh();
  }
}
