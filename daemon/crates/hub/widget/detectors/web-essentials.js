/** @type {[check: string, selector: string, title: string, description: string][]} */
const CHECKS = [
  ["viewport", "meta[name=viewport i]", "No viewport tag", "Phones draw the page at desktop width and shrink it."],
  ["lang", "html[lang]:not([lang=''])", "No language on <html>", "Screen readers must guess how to pronounce it."],
  ["charset", "meta[charset], meta[http-equiv=content-type i]", "No charset tag", "Accents may come out garbled."],
  ["favicon", "link[rel~=icon i]", "No favicon", "Its tab and its bookmarks get a blank icon."],
];

/** The subject is the document, which is always there. @type {import("../page/audits.js").Audit} */
export const webEssentials = { find, recheck: () => ({ subject: "clean" }) };

/** @returns {import("../monitor.js").Finding[]} */
function find() {
  return CHECKS.filter(([, selector]) => !document.querySelector(selector)).map(([check, , title, description]) => ({
    subject: check,
    severity: check === "favicon" ? "info" : "warning",
    title,
    description,
    evidence: { check },
  }));
}
