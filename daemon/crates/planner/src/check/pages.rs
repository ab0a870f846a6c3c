//! Whether Next.js finds a page, and a layout above it.

use camino::Utf8Path;
use wensity_base::RelPath;
use wensity_project::{Framework, find_script};
use wensity_source::script::is_script;

use super::{Cause, Checker, Fault};

impl Checker<'_> {
    pub(super) fn page_fault(&mut self, path: &RelPath) -> Option<Fault> {
        let draft = &self.snapshot.draft;
        let page = draft.absolute(path);
        if page.file_stem() != Some("page") || !is_script(page.as_str()) {
            return None;
        }
        let project = self.project_of(&page);
        let folder = &project.package.dir;
        // Next.js ignores `src/app` where there is an `app`.
        let routers = ["app", "src/app"].map(|name| folder.join(name));
        if project.framework != Framework::NextApp || !routers.iter().any(|it| page.starts_with(it))
        {
            return None;
        }
        let router = routers.into_iter().find(|router| draft.is_directory(router))?;
        let has_layout = |folder: &Utf8Path| find_script(draft, &folder.join("layout")).is_some();
        if page.ancestors().skip(1).take_while(|it| it.starts_with(&router)).any(has_layout) {
            return None;
        }
        let fault =
            |name: &str| Fault::new(path, 1, Cause::NoLayout { router: router.clone() }, name);
        if !page.starts_with(&router) {
            return Some(fault("does not look there for a page"));
        }
        // In an app with no layout at all, the dev server writes one.
        let is_certain = draft.walk(&router, 4).iter().any(|it| it.file_stem() == Some("layout"));
        let fault = fault("finds no layout above the page");
        Some(if is_certain { fault.certain() } else { fault })
    }
}
