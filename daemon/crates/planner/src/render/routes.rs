//! Where a page and the files beside it land. Registries write their targets for Next's app router.

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::paths;
use wensity_project::{Framework, Router, without_script_extension};
use wensity_registry::ItemType;

use super::package::TargetPackage;
use crate::snapshot::Snapshot;

/// Next reads these only beside its router.
const BESIDE_ROUTER: [&str; 4] =
    ["middleware", "proxy", "instrumentation", "instrumentation-client"];
/// What belongs at the top of `app`, even where the root layout is deeper.
const OUTSIDE_LAYOUT: [&str; 7] =
    ["api", "robots", "sitemap", "manifest", "favicon", "global-error", "global-not-found"];

pub(super) struct Routes<'a> {
    pub snapshot: &'a Snapshot<'a>,
    pub app: &'a TargetPackage,
    pub warnings: &'a mut Vec<String>,
}

impl Routes<'_> {
    /// The place of `target`, which starts at the root of a registry's sources. `None` if it is no part of a route.
    pub(super) fn place(&mut self, target: &str, kind: ItemType) -> Option<Utf8PathBuf> {
        let is_page = kind == ItemType::Page;
        let is_beside = BESIDE_ROUTER.contains(&without_script_extension(target));
        if !is_page && !is_beside && !target.starts_with("app/") && !target.starts_with("pages/") {
            return None;
        }
        let project = &self.app.project;
        match (self.app.router(self.snapshot), target.strip_prefix("app/")) {
            (Some(router), Some(route)) if project.framework == Framework::NextApp => {
                Some(self.in_app_router(router, route))
            }
            (Some(router), Some(_)) if is_page => {
                Some(paths::join(&router.parent, moved(target, "pages")))
            }
            (Some(router), None) => Some(paths::join(&router.parent, target)),
            (None, _) if is_page => Some(self.outside_next(target)),
            _ => None,
        }
    }

    fn in_app_router(&mut self, router: &Router, route: &str) -> Utf8PathBuf {
        let app = router.parent.join("app");
        let as_given = paths::join(&app, route);
        let top = router.top();
        let first = route.split(['/', '.']).next().unwrap_or_default();
        let is_page = as_given.file_stem() == Some("page");
        let stays = OUTSIDE_LAYOUT.contains(&first)
            || (!is_page
                && as_given.file_stem() != Some("layout")
                && self.snapshot.draft.is_file(&as_given));
        // The item may spell the language's folder itself.
        let shared = paths::relative(&app, &top);
        let shared =
            shared.split('/').zip(route.split('/')).take_while(|(own, given)| own == given);
        let below: Vec<&str> = route.split('/').skip(shared.count()).collect();
        let path = if stays { as_given } else { paths::join(&top, below.join("/")) };
        if is_page {
            self.warn_of_twin(&app, &path);
        }
        path
    }

    /// Next refuses two pages for one route, and a folder in parentheses is no part of a route.
    fn warn_of_twin(&mut self, app: &Utf8Path, page: &Utf8Path) {
        let draft = &self.snapshot.draft;
        let route = |file: &Utf8Path| -> Vec<String> {
            let path = paths::relative(app, file);
            let parts = without_script_extension(&path).split('/');
            parts.filter(|part| !part.starts_with('(')).map(str::to_owned).collect()
        };
        let own = route(page);
        let is_twin = |file: &Utf8PathBuf| file.parent() != page.parent() && route(file) == own;
        if let Some(twin) = draft.walk(app, own.len() + 2).into_iter().find(is_twin) {
            let [new, old] = [page, &twin].map(|file| draft.shown(file));
            self.warnings
                .push(format!("`{new}` and `{old}` are one route, which Next refuses; keep one"));
        }
    }

    fn outside_next(&mut self, target: &str) -> Utf8PathBuf {
        let project = &self.app.project;
        let has_file_routes = ["@remix-run/react", "@react-router/fs-routes"]
            .iter()
            .any(|package| project.package.declared(package).is_some());
        let (target, lacks_route) = match project.framework {
            Framework::Laravel => (moved(target, "pages"), None),
            Framework::ReactRouter => {
                (moved(target, "routes"), (!has_file_routes).then_some("React Router"))
            }
            _ => (target.to_owned(), Some("this project")),
        };
        let own_prefix =
            format!("{}/", paths::relative(&project.package.dir, &project.source_root));
        let path =
            paths::join(&project.source_root, target.strip_prefix(&own_prefix).unwrap_or(&target));
        if let Some(router) = lacks_route {
            let draft = &self.snapshot.draft;
            let shown = draft.shown(&draft.spelled(&path));
            self.warnings.push(format!(
                "`{shown}` is a page; add a route for it, since {router} does not find it by itself"
            ));
        }
        path
    }
}

/// `app/login/page.tsx` as `FOLDER/login.tsx`.
fn moved(target: &str, folder: &str) -> String {
    let Some(route) = target.strip_prefix("app/") else { return target.to_owned() };
    match format!("/{route}").rsplit_once("/page.") {
        Some(("", extension)) => format!("{folder}/index.{extension}"),
        Some((route, extension)) => format!("{folder}{route}.{extension}"),
        None => format!("{folder}/{route}"),
    }
}
