//! Where Next looks for routes, which need not be where the rest of the code is.

use camino::{Utf8Path, Utf8PathBuf};
use wensity_base::paths;
use wensity_source::script::is_script;

use crate::{Draft, Project};

/// How many groups and parameters may stand above a root layout, as the two of `app/[locale]/(site)` do.
const DEEPEST_ROOT: usize = 3;

pub struct Router {
    /// The folder that holds `app` or `pages`, and the middleware.
    pub parent: Utf8PathBuf,
    /// The app router's layout that draws the document.
    pub root_layout: Option<Utf8PathBuf>,
}

impl Router {
    /// The folder in which a page of the app router gets the root layout.
    pub fn top(&self) -> Utf8PathBuf {
        let folder = self.root_layout.as_deref().and_then(Utf8Path::parent);
        folder.map_or_else(|| self.parent.join("app"), Utf8Path::to_owned)
    }
}

impl Project {
    /// `None` outside Next, which ignores the routes in `src` while there are any beside it.
    pub fn router(&self, draft: &Draft<'_>, stylesheet: &Utf8Path) -> Option<Router> {
        if !self.framework.is_next() {
            return None;
        }
        let dir = &self.package.dir;
        let has_routes = |folder: &Utf8PathBuf, name: &str| {
            draft.walk(&folder.join(name), DEEPEST_ROOT + 1).iter().any(|it| is_script(it.as_str()))
        };
        let name = if self.framework == crate::Framework::NextApp { "app" } else { "pages" };
        let parent = [dir.clone(), dir.join("src")].into_iter().find(|it| has_routes(it, name));
        let parent = parent.unwrap_or_else(|| self.source_root.clone());
        Some(Router { root_layout: root_layout(draft, &parent.join("app"), stylesheet), parent })
    }
}

/// A layout above a language's may only pass its children on, and each route group may have a document of its own.
fn root_layout(draft: &Draft<'_>, app: &Utf8Path, stylesheet: &Utf8Path) -> Option<Utf8PathBuf> {
    let adds_no_fixed_segment = |file: &Utf8PathBuf| {
        let folder = paths::relative(app, file.parent().unwrap_or(app));
        let is_open = |part: &str| part.starts_with(['(', '[']) && !part.contains("...");
        folder.is_empty() || folder.split('/').all(is_open)
    };
    let layouts = draft.walk(app, DEEPEST_ROOT + 1).into_iter();
    let layouts = layouts.filter(|it| it.file_stem() == Some("layout") && is_script(it.as_str()));
    layouts.filter(adds_no_fixed_segment).min_by_key(|file| {
        let text = draft.text(file).ok().flatten().unwrap_or_default();
        let has_styles = stylesheet.file_name().is_some_and(|name| text.contains(name));
        let is_at_top = file.parent() == Some(app);
        (!text.contains("<html"), !is_at_top, !has_styles, file.components().count())
    })
}
