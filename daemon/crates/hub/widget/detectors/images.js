/** @import { Finding, Proof } from "../monitor.js" */
/** @import { Audit } from "../page/audits.js" */
/** @import { Resources } from "../page/resources.js" */
import { LARGE_KB } from "../page/resources.js";
import { figure, isDrawn, selectorOf, shortUrl, unstamped } from "../page/util.js";

const ERROR_KB = 1024;
const MAX_FINDINGS = 20;

/** @type {[problem: string, wording: string, test: (image: HTMLImageElement, box: DOMRect) => boolean][]} */
const PROBLEMS = [
  ["missing-dimensions", "has no width and height", (image) => !reservesSpace(image)],
  [
    "missing-lazy",
    "is below the fold but not lazy",
    (image, box) => image.loading !== "lazy" && box.top + scrollY > innerHeight && !isInline(image),
  ],
  [
    "oversized",
    "is over twice as wide as it is drawn",
    (image, box) => image.naturalWidth > 2 * Math.ceil(box.width) && !/\.svg($|\?)|^data:image\/svg/i.test(image.src),
  ],
  ["missing-alt", "has no alt text", (image) => !image.matches("[alt], [aria-label], [aria-hidden=true], [role=none]")],
];

/** @type {Audit} */
export const unoptimizedImages = {
  find: findUnoptimized,
  recheck: ({ anchor, evidence }) =>
    recheck(anchor, {
      isFaulty: (image) => PROBLEMS.some(([, , test]) => test(image, image.getBoundingClientRect())),
      mustBeLoaded: evidence.problems?.includes("oversized"),
    }),
};

/** @param {Resources} resources @returns {Audit} */
export function largeImages(resources) {
  const isFaulty = (/** @type {HTMLImageElement} */ image) =>
    largeIn(resources).some(({ url }) => url === sourceOf(image));
  return {
    isOfDownloads: true,
    find: () => findLarge(resources),
    // A CSS background has no element: a load without it is the proof.
    recheck: ({ anchor }) => (anchor.src ? recheck(anchor, { isFaulty, mustBeLoaded: true }) : { subject: "clean" }),
  };
}

/** @returns {Finding[]} */
function findUnoptimized() {
  /** @type {Map<string, Finding>} */
  const findings = new Map();
  for (const image of document.images) {
    const [src, box] = [sourceOf(image), image.getBoundingClientRect()];
    // Not drawn, or a tracking pixel.
    if (!src || findings.has(src) || box.width <= 1) continue;
    const problems = PROBLEMS.filter(([, , test]) => test(image, box));
    if (problems.length === 0) continue;
    findings.set(src, {
      anchor: anchorOf(image),
      subject: src,
      severity: "warning",
      title: `Unoptimized image: ${shortUrl(src)}`,
      description: `It ${new Intl.ListFormat("en").format(problems.map(([, wording]) => wording))}.`,
      evidence: { src, problems: problems.map(([problem]) => problem), ...describe(image) },
    });
    if (findings.size >= MAX_FINDINGS) break;
  }
  return [...findings.values()];
}

/** @param {Resources} resources */
function largeIn(resources) {
  return resources.all().filter(({ type, transferSizeKB }) => type === "image" && transferSizeKB >= LARGE_KB);
}

/** @param {Resources} resources @returns {Finding[]} */
function findLarge(resources) {
  const large = largeIn(resources);
  if (large.length === 0) return [];
  const shown = new Map([...document.images].map((image) => [sourceOf(image), image]));
  // Nothing says that a CSS background has gone, so one counts until the next load.
  const inUse = large.filter(({ url, initiator }) => shown.has(url) || initiator === "css");
  return inUse.slice(0, MAX_FINDINGS).map(({ url: src, transferSizeKB, at }) => {
    const image = shown.get(src);
    return {
      at,
      anchor: image && anchorOf(image),
      subject: src,
      severity: transferSizeKB >= ERROR_KB ? "error" : "warning",
      title: `An image of ${figure(Math.round(transferSizeKB))} KB`,
      description: `${shortUrl(src)} is a slow download on a phone.`,
      evidence: { src, transferSizeKB, ...(image && describe(image)) },
    };
  });
}

/** @param {HTMLImageElement} image */
function anchorOf(image) {
  const src = sourceOf(image);
  const advice = `Bring the image ${shortUrl(src)}, or the one that replaced it, into view`;
  return { advice, src, alt: image.alt.slice(0, 200), selector: selectorOf(image) };
}

/**
 * A fix may change an image's file, its place or its text, but seldom all three.
 * @param {{ src: string, alt: string, selector: string }} anchor
 * @param {{ isFaulty: (image: HTMLImageElement) => boolean, mustBeLoaded: boolean }} rule @returns {Proof}
 */
function recheck({ src, alt, selector }, { isFaulty, mustBeLoaded }) {
  /** @type {((image: HTMLImageElement) => boolean)[]} */
  const likenesses = [
    (image) => sourceOf(image) === src,
    (image) => Boolean(alt) && image.alt === alt,
    (image) => Boolean(selector) && !alt && image.matches(selector),
  ];
  const images = [...document.images];
  const same = likenesses.map((isSame) => images.filter(isSame)).find((found) => found.length > 0) ?? [];
  const hasArrived = (/** @type {HTMLImageElement} */ image) =>
    image.naturalWidth > 0 || (!mustBeLoaded && !image.complete && image.loading === "lazy");
  const shown = same.filter((image) => isDrawn(image) && image.width > 1 && hasArrived(image));
  return { subject: shown.length === 0 ? "absent" : shown.some(isFaulty) ? "faulty" : "clean" };
}

/** @param {HTMLImageElement} image */
function sourceOf(image) {
  return unstamped((image.currentSrc || image.src).slice(0, 2000));
}

/** @param {HTMLImageElement} image */
function isInline(image) {
  return /^(data|blob):/.test(image.src);
}

/** Whether its box is known before it loads, from attributes or from CSS. @param {HTMLImageElement} image */
function reservesSpace(image) {
  if (image.hasAttribute("width") && image.hasAttribute("height")) return true;
  const { aspectRatio, position } = getComputedStyle(image);
  // Only the typed map tells `auto` from a length.
  const height = image.computedStyleMap?.().get("height")?.toString() ?? (image.style.height || "auto");
  return aspectRatio !== "auto" || position === "absolute" || height !== "auto";
}

/** @param {HTMLImageElement} image */
function describe(image) {
  const { naturalWidth, naturalHeight, width: renderedWidth, height: renderedHeight } = image;
  return { selector: selectorOf(image), naturalWidth, naturalHeight, renderedWidth, renderedHeight };
}
