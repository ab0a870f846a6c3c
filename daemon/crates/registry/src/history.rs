//! Which git repository holds a registry's earlier versions.

use serde_json::Value;
use wensity_base::{Code, Error, Result};

use crate::{SHADCN, Session, SourceKind};

const KEY: &str = "history";
const SHADCN_REPOSITORY: &str = "https://github.com/shadcn-ui/ui.git";

impl Session {
    /// The address as the project wrote it, unchecked. A mirror of `@shadcn` has no default, so it never reaches out.
    /// A registry that is a git repository is its own history.
    pub fn history(&self, namespace: &str) -> Result<Option<String>> {
        match self.config.registries.get(namespace).and_then(|entry| entry.get(KEY)) {
            Some(Value::String(address)) => Ok(Some(address.clone())),
            Some(_) => {
                let message = format!("`{KEY}` of `{namespace}` in `registries` is not a string");
                Err(Error::new(Code::ConfigInvalid, message)
                    .hint("give the URL or the path of a git repository"))
            }
            None => {
                let is_public = namespace == SHADCN && self.caller.var("REGISTRY_URL").is_none();
                let own = self.source(namespace)?.filter(|it| it.kind != SourceKind::Folder);
                Ok(own.map(|it| it.address).or(is_public.then(|| SHADCN_REPOSITORY.to_owned())))
            }
        }
    }
}

/// Such an entry leaves a built-in registry where it is.
pub(crate) fn sets_only_history(entry: &Value) -> bool {
    entry.as_object().is_some_and(|entry| entry.keys().eq([KEY]))
}
