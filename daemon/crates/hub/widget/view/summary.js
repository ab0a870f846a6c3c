// The parts of the panel around the issues: the agent, the vitals and the impact.
/** @import { Hub, Impact } from "../hub.js" */
import { counted, figure } from "../page/util.js";
import { h } from "./dom.js";

/** @param {Hub} hub @returns {{ tone: string, label: string, advice?: string, conflict?: boolean }} */
export function agentOf({ status, refusal, projectId }) {
  if (refusal) return { tone: "bad", label: "The hub refused this page", advice: refusal };
  if (!status) return { tone: "bad", label: "Hub offline", advice: "Run “wensity hub start” in a terminal." };
  const ask = `Ask it to call watch_for_issue with project_id “${projectId}”.`;
  const queued = status.queueDepth > 0 ? `, ${status.queueDepth} queued` : "";
  const states = {
    "no-agent": { tone: "idle", label: "Waiting for an agent", advice: ask },
    watching: { tone: "good", label: `Agent connected${queued}` },
    busy: { tone: "busy", label: `Agent working${queued}` },
    stale: { tone: "warn", label: "Agent disconnected", advice: ask },
  };
  return { ...states[status.state], conflict: status.conflictAt !== null };
}

/** @param {ReturnType<typeof agentOf>} agent */
export function drawAgent({ tone, label, advice, conflict }) {
  return [
    h("strong", {}, h("span", { class: `dot ${tone}` }), label),
    advice && h("p", {}, advice),
    conflict && h("p", { class: "warn" }, "A second agent was turned away: a project has one watcher."),
  ];
}

/** @param {import("../monitor.js").Snapshot} snapshot */
export function vitalsOf({ frameRate, webVitals: { lcp, inp, cls }, domNodeCount }) {
  return [
    { name: "FPS", text: frameRate.fps > 0 && figure(frameRate.fps) },
    { name: "LCP", text: lcp && `${(lcp.value / 1000).toFixed(1)} s`, rating: lcp?.rating },
    { name: "INP", text: inp && `${figure(Math.round(inp.value))} ms`, rating: inp?.rating },
    { name: "CLS", text: cls && cls.value.toFixed(2), rating: cls?.rating },
    { name: "DOM", text: figure(domNodeCount) },
  ];
}

/** @param {ReturnType<typeof vitalsOf>} vitals */
export function drawVitals(vitals) {
  return vitals.map(({ name, text, rating }) => {
    const tone = rating === "poor" ? "bad" : rating === "needs-improvement" && "warn";
    return h("div", {}, h("dt", {}, name), h("dd", { class: tone, title: rating ?? false }, text || "–"));
  });
}

/** @param {Impact | null} impact */
export function drawImpact(impact) {
  if (!impact?.verifiedFixes) return [h("p", {}, "Verified fixes and their savings will show here.")];
  const { verifiedFixes: fixes, regressionsCaught: regressions, metrics } = impact;
  const caught = regressions > 0 ? `, ${counted(regressions, "regression")} caught` : "";
  return [
    h("strong", {}, `${counted(fixes, "verified fix", "verified fixes")}${caught}`),
    ...metrics.map(({ value, label, scope }) => h("p", {}, `${figure(value)} ${label} ${scope}`)),
  ];
}
