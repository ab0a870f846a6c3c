// The hub's browser API, and what it last said.
/** @import { Issue, Snapshot } from "./monitor.js" */
import { recall, remember } from "./page/storage.js";

/**
 * @typedef {"detected" | "sent" | "working" | "verifying" | "fixed" | "regressed"} Phase
 * @typedef {{ outcome: "pending" | "could-not-check" | "still-there" | "fixed", advice: string, offersReload?: boolean, cost?: number }} Verdict
 * @typedef {{ notes: Partial<import("./proof/verdict.js").Scene> & { errors?: string[] } }} Scene
 * @typedef {{ issueKey: string, issue: Issue, pageUrl: string, occurrenceIds: string[], phase: Phase, events: { at: number }[], verdict: Verdict | null, scene: Scene }} Tracked
 * @typedef {{ state: "no-agent" | "watching" | "busy" | "stale", queueDepth: number, conflictAt: number | null }} Status
 * @typedef {{ value: number, label: string, scope: string }} Metric
 * @typedef {{ verifiedFixes: number, regressionsCaught: number, metrics: Metric[] }} Impact
 */

const TIMEOUT = 9000;
const MAX_CHARACTERS = 2000;

export class Hub {
  /** @type {Status | null} `null` while the hub cannot be reached or refuses the page. */
  status = null;
  /** Why it refused the last snapshot, if it did. */
  refusal = "";
  /** @type {Tracked[]} */
  tracked = [];
  /** @type {Tracked[]} Those of this page that await a verdict. */
  verifying = [];
  /** @type {Impact | null} */
  impact = null;
  /** @type {Record<string, string> | null} */
  guides = null;
  #instanceId = Math.random().toString(36).slice(2);
  /** The last load of this tab, so that the hub can tell a reload from a second tab. */
  #replaces = recall("sessionStorage", "instance");
  #revision = 0;
  #project;

  /** @param {string} url @param {string} projectId @param {AbortSignal} signal */
  constructor(url, projectId, signal) {
    this.origin = new URL(url).origin;
    this.projectId = projectId;
    this.#project = `projects/${encodeURIComponent(projectId)}`;
    // It is stored only between two loads, since a duplicated tab gets a copy of the storage.
    const handOver = () => remember("sessionStorage", "instance", this.#instanceId);
    remember("sessionStorage", "instance", null);
    addEventListener("pagehide", handOver, { signal });
    signal.addEventListener("abort", handOver);
  }

  /** @param {Snapshot} snapshot */
  async report(snapshot) {
    const page = { ...this.#sender(location.href), origin: location.origin, title: document.title };
    const testimony = { ...snapshot.testimony, replaces: this.#replaces };
    const answer = await this.#call("snapshot?status", { ...page, snapshot: { ...snapshot, testimony } });
    this.refusal = answer?.error ?? "";
    this.status = answer?.status ?? null;
    this.verifying = answer?.verifying ?? [];
  }

  async readHistory() {
    if (!this.status) return;
    const workflow = await this.#read(`${this.#project}/workflow`);
    if (!workflow) return;
    this.tracked = workflow.issues;
    if (workflow.revision !== this.#revision || !this.impact) this.impact = await this.#read(`${this.#project}/impact`);
    this.#revision = workflow.revision;
    this.guides ??= await this.#read("guides");
  }

  /** @param {Issue} issue @param {string} pageUrl @returns {Promise<string>} The hub's code for the outcome. */
  async dispatch(issue, pageUrl) {
    const answer = await this.#call(`${this.#project}/dispatch`, { ...this.#sender(pageUrl), issue });
    return answer ? (answer.code ?? "invalid-issue") : "hub-offline";
  }

  /** Whether the hub agreed. @param {Issue} issue @param {"verify" | "dismiss"} action */
  async advance(issue, action) {
    const answer = await this.#call(`${this.#project}/issues/${encodeURIComponent(issue.id)}/${action}`, {});
    return answer?.issueId === issue.id;
  }

  /** @param {string} pageUrl */
  #sender(pageUrl) {
    return { projectId: this.projectId, instanceId: this.#instanceId, pageUrl };
  }

  /** @param {string} route */
  async #read(route) {
    const answer = await this.#call(route);
    return answer?.error ? null : answer;
  }

  /** @param {string} route @param {object} [body] @returns {Promise<any>} `null` when there was no answer. */
  async #call(route, body) {
    const post = body && { method: "POST", headers: { "content-type": "application/json" }, body: encode(body) };
    try {
      return await (
        await fetch(`${this.origin}/api/${route}`, { ...post, signal: AbortSignal.timeout(TIMEOUT) })
      ).json();
    } catch {
      return null;
    }
  }
}

/** One long URL or half an emoji must not make the hub refuse a whole snapshot. @param {object} body */
function encode(body) {
  return JSON.stringify(body, (_, value) =>
    typeof value === "string" ? value.slice(0, MAX_CHARACTERS).replace(/\p{Surrogate}/gu, "\uFFFD") : value,
  );
}
