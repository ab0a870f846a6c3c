import { createRouter } from "@tanstack/react-router";

// The dev server and the build write this file.
import { routeTree } from "./routeTree.gen";

export function getRouter() {
  return createRouter({ routeTree, scrollRestoration: true });
}
