import { LARGE_KB } from "../page/resources.js";
import { figure, shortUrl } from "../page/util.js";
import { isSameView, viewAnchor } from "../proof/setting.js";

const LOOPBACK = /^https?:\/\/(([^/]+\.)?localhost|127(\.\d+){3}|\[::1\])(:\d+)?\//;
/** Development builds of packages and of the framework. React's alone is a megabyte, and none of them ships. */
const TOOLING = /node_modules|\/@vite\/|\/@react-refresh|\/_next\/static\/chunks\/(main|webpack|.*next_dist)/;

/** @param {import("../page/resources.js").Resources} resources @returns {import("../page/audits.js").Audit} */
export function resourceBloat(resources) {
  return {
    isOfDownloads: true,
    find: () => find(resources),
    // The same view without the file is as good as one with a smaller file.
    recheck: ({ anchor }) => ({ subject: isSameView(anchor) ? "clean" : "absent" }),
  };
}

/** @param {import("../page/resources.js").Resources} resources @returns {import("../monitor.js").Finding[]} */
function find(resources) {
  return resources
    .all()
    .filter(({ type, transferSizeKB }) => (type === "js" || type === "css") && transferSizeKB >= LARGE_KB)
    .filter(({ url }) => LOOPBACK.test(url) && !TOOLING.test(url))
    .map(({ url, type, transferSizeKB, at }) => ({
      at,
      anchor: viewAnchor(),
      subject: url,
      severity: "warning",
      title: `${figure(Math.round(transferSizeKB))} KB of ${type.toUpperCase()} in one file`,
      description: `${shortUrl(url)} must be downloaded and parsed before it does anything.`,
      evidence: { url, type, transferSizeKB },
    }));
}
