//! The project's own components, which search and `info` offer as the registry `@project`.

use wensity_base::{Code, Error, Result, suggest};
use wensity_planner::OwnComponent;
use wensity_registry::Session;

pub(super) const PROJECT: &str = "@project";

pub(crate) fn own_id(component: &OwnComponent) -> String {
    format!("{PROJECT}/{}", component.name)
}

/// A project that has a registry called `@project` keeps it.
pub(super) fn is_name_free(session: &Session) -> bool {
    !session.config.registries.contains_key(PROJECT)
}

/// `billing/plan-card` of `@project/billing/plan-card`.
pub(super) fn own_name<'a>(session: &Session, item: &'a str) -> Option<&'a str> {
    item.trim().strip_prefix(PROJECT)?.strip_prefix('/').filter(|_| is_name_free(session))
}

/// What to adopt for `item`: `button` for the untracked `@project/ui/button`, and any other as it is.
pub(crate) fn name_to_adopt<'a>(session: &Session, item: &'a str) -> &'a str {
    own_name(session, item).and_then(|name| name.rsplit('/').next()).unwrap_or(item)
}

pub(super) fn find(components: Vec<OwnComponent>, name: &str) -> Result<OwnComponent> {
    let close = suggest(name, components.iter().map(|it| it.name.as_str()));
    components.into_iter().find(|it| it.name == name).ok_or_else(|| {
        Error::new(Code::UnknownItem, format!("the project has no component `{name}` of its own"))
            .hint(format!("search, or `wensity list {PROJECT}`, shows those that it has"))
            .suggesting(close.iter().map(|name| format!("{PROJECT}/{name}")).collect())
    })
}

pub(crate) fn ensure_none_is_own(session: &Session, items: &[String]) -> Result<()> {
    let Some(item) = items.iter().find(|item| own_name(session, item).is_some()) else {
        return Ok(());
    };
    Err(Error::new(
        Code::InvalidInput,
        format!("`{item}` is a file of this project, with nothing to install"),
    )
    .hint("leave it out, and import it as it is"))
}
