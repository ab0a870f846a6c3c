//! Installed items as a caller names them, which for an item from a URL may be that URL with its token.

use wensity_base::Result;
use wensity_registry::{Address, SHADCN, Session};

use crate::call::Call;
use crate::scope::{CallScope, Reader};

/// `names`, with each URL as the id that it was installed under. `session` holds on to the URLs' secrets.
pub(crate) async fn with_session(
    reader: &Reader,
    session: &Session,
    names: Vec<String>,
) -> Result<Vec<String>> {
    if !names.iter().any(|name| is_url(name)) {
        return Ok(names);
    }
    let installed = reader.read(|context| wensity_planner::installed_ids(context, &[])).await?;
    let id_of = |name: String| {
        if !is_url(&name) || installed.contains(&name) {
            return Ok(name);
        }
        let address = Address::parse(&name, SHADCN, &session.config.directory)?;
        let id = session.id(&session.hold_secrets(&address));
        // A URL into a configured registry was installed under that registry's name for it.
        let named = session.address(&id).map(|address| session.id(&address)).ok();
        Ok(named
            .filter(|named| installed.contains(named) && !installed.contains(&id))
            .unwrap_or(id))
    };
    names.into_iter().map(id_of).collect()
}

/// As [`with_session`], for a command that downloads nothing.
pub(crate) async fn offline(
    call: &Call,
    reader: &Reader,
    names: Vec<String>,
) -> Result<Vec<String>> {
    if !names.iter().any(|name| is_url(name)) {
        return Ok(names);
    }
    with_session(reader, &CallScope::at(call, reader).await?.registries, names).await
}

/// A mistyped URL counts too, so that its query is not repeated in a message.
fn is_url(name: &str) -> bool {
    name.contains("://") || name.contains('?')
}
