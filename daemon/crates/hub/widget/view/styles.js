// A constructed sheet, which a Content Security Policy without 'unsafe-inline' still allows. Sizes are in px, since
// the page chooses the rem. The launcher and the panel have fixed sizes, so that they add little to the page's CLS.
export const styles = new CSSStyleSheet();

styles.replaceSync(`
:host { all: initial !important; display: contents !important; }
@media print { .frame { display: none; } }
* { box-sizing: border-box; margin: 0; padding: 0; }
button { font: inherit; color: inherit; background: none; border: 0; cursor: pointer; }
:focus-visible { outline: 2px solid var(--busy); outline-offset: 1px; }

[popover] { inset: auto; }
.frame {
  --surface: #fff; --raised: #f4f4f5; --line: #dcdce0; --text: #18181b; --muted: #5b5b66;
  --good: #15703a; --warn: #8f4e00; --bad: #b91c1c; --busy: #1d4ed8;
  --edge: 16px; --launcher-above: 44px; --launcher-beside: 0px;
  position: fixed; width: 112px; height: 36px; overflow: visible; border: 0; background: none; direction: ltr;
  font: 13px/1.45 system-ui, sans-serif; color: var(--text); color-scheme: light; overflow-wrap: anywhere;
}
.frame.dark {
  --surface: #18181b; --raised: #27272a; --line: #3f3f46; --text: #fafafa; --muted: #a8a8b3;
  --good: #4ade80; --warn: #fbbf24; --bad: #fb8a8a; --busy: #8ab4ff;
  color-scheme: dark;
}
.frame[hidden], .unlaunched .launcher, .frame:not(.unlaunched) .hint { display: none; }
.frame.unlaunched { --launcher-above: 0px; --launcher-beside: 0px; width: 0; height: 0; }
[data-corner^=bottom] { bottom: var(--edge); #panel { bottom: var(--launcher-above); } }
[data-corner^=top] { top: var(--edge); #panel { top: var(--launcher-above); } }
[data-corner$=right] { right: var(--edge); #panel { right: var(--launcher-beside); } }
[data-corner$=left] { left: var(--edge); #panel { left: var(--launcher-beside); } }
.launcher, #panel { background: var(--surface); border: 1px solid var(--line); box-shadow: 0 6px 24px #0000001f; }
.launcher {
  display: flex; align-items: center; justify-content: center; gap: 8px;
  width: 112px; height: 36px; border-radius: 18px; font-weight: 600;
}
#panel {
  position: absolute; display: flex; flex-direction: column; contain: strict; overflow-y: auto; border-radius: 12px;
  width: min(400px, 100vw - 2 * var(--edge) - var(--launcher-beside));
  height: min(520px, 100dvh - 2 * var(--edge) - var(--launcher-above));
}
#panel[hidden] { display: none; }

header { display: flex; align-items: baseline; gap: 8px; padding: 12px 140px 0 14px; white-space: nowrap; }
.tools { position: absolute; top: 8px; right: 8px; display: flex; color: var(--muted); font-size: 12px; }
.tools button { min-width: 28px; height: 28px; padding: 0 8px; border-radius: 6px; }
.tools button:hover { background: var(--raised); color: var(--text); }
.hint { padding: 6px 14px 0; }
h2 { font-size: 14px; }
strong { font-weight: 600; }
p, dt, .project { color: var(--muted); }
.project { overflow: hidden; text-overflow: ellipsis; }
.agent { padding: 6px 14px 12px; }
.agent strong { display: flex; align-items: center; gap: 8px; }
.dot { flex: none; width: 8px; height: 8px; border-radius: 50%; background: currentColor; forced-color-adjust: none; }

.vitals { display: grid; grid-template-columns: repeat(5, 1fr); padding: 8px 14px; background: var(--raised); }
dt { font-size: 11px; }
dd { font-weight: 600; font-variant-numeric: tabular-nums; white-space: nowrap; }

.issues { flex: 1; min-height: 55%; outline-offset: -2px; overflow-y: auto; overscroll-behavior: contain; list-style: none; }
.issues:empty { display: grid; place-content: center; color: var(--muted); }
.issues:empty::before { content: "Nothing is wrong on this page."; }
li { border-bottom: 1px solid var(--line); }
.heading { display: flex; align-items: baseline; gap: 8px; width: 100%; padding: 10px 14px; text-align: left; }
.heading:hover { background: var(--raised); }
.heading:focus-visible { outline-offset: -2px; }
.severity { flex: none; width: 54px; font-size: 11px; font-weight: 600; text-transform: capitalize; color: var(--muted); }
.title { flex: 1; font-weight: 500; }
.phase { flex: none; padding: 0 8px; border: 1px solid; border-radius: 10px; font-size: 11px; font-weight: 600; }
.details { display: grid; gap: 8px; padding: 0 14px 12px; }
.actions { display: flex; flex-wrap: wrap; gap: 6px; }
.action { height: 30px; padding: 0 10px; border: 1px solid var(--line); border-radius: 6px; font-weight: 500; }
.action:hover { background: var(--raised); }
.action.primary { border-color: var(--text); background: var(--text); color: var(--surface); }
.notice { color: var(--text); }
footer { padding: 10px 14px; border-top: 1px solid var(--line); }

.idle { color: var(--muted); }
.good { color: var(--good); }
.busy { color: var(--busy); }
.warn, .warning { color: var(--warn); }
.bad, .error, .critical { color: var(--bad); }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }

/* On a small screen the issues come first. With no keyboard, nothing could bring back a hidden launcher. */
@media (max-width: 400px) {
  .frame { --edge: 8px; }
  .heading { flex-wrap: wrap; justify-content: space-between; row-gap: 2px; }
  .title { order: 1; flex-basis: 100%; }
}
@media (max-width: 400px), (max-height: 480px) { .vitals { order: 1; } footer { order: 2; } .issues { min-height: 70%; border-top: 1px solid var(--line); } }
@media (max-height: 480px) and (min-width: 480px) { .frame { --edge: 8px; --launcher-above: 0px; --launcher-beside: 120px; } }
@media (hover: none) and (pointer: coarse) { .frame:not(.unlaunched) [name=hide] { display: none; } }
`);
