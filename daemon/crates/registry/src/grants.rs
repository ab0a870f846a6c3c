//! Which of the user's variables may go to which origin.

use camino::Utf8PathBuf;
use serde_json::{Value, json};
use wensity_base::{Code, Error, Result};

use crate::Session;
use crate::access::remote_origin;
use crate::credentials::OriginFile;
use crate::endpoint::{Endpoint, Personal};

const TRUST_FILE: &str = "trust.json";

impl Session {
    /// Lets the variables that the registry's settings name go to its origin. Returns both.
    pub async fn trust(&self, namespace: &str) -> Result<(String, Vec<String>)> {
        let endpoint = self.ungranted_endpoint(namespace, "registry").await?;
        let origin = remote_origin(&endpoint, namespace)?;
        let Some(Personal { variables, destination }) = endpoint.personal else {
            return Ok((endpoint.shown_origin().to_owned(), Vec::new()));
        };
        OriginFile::update(self.trust_file(), |origins| {
            let mut granted = variables.clone();
            let before = origins.get(&origin).and_then(|grant| grant.get("variables")?.as_array());
            granted
                .extend(before.into_iter().flatten().filter_map(Value::as_str).map(str::to_owned));
            origins.insert(origin, json!({ "variables": granted }));
        })?;
        Ok((destination, variables.into_iter().collect()))
    }

    pub(crate) fn ensure_granted(&self, namespace: &str, endpoint: &Endpoint) -> Result<()> {
        let (Some(origin), Some(Personal { variables, destination })) =
            (endpoint.origin(), &endpoint.personal)
        else {
            return Ok(());
        };
        let grants = OriginFile::read(self.trust_file())?;
        let granted = grants.get(&origin, "variables").and_then(Value::as_array);
        let missing: Vec<&str> = variables
            .iter()
            .map(String::as_str)
            .filter(|name| !granted.is_some_and(|list| list.iter().any(|it| it == name)))
            .collect();
        if missing.is_empty() {
            return Ok(());
        }
        let names = missing.join("`, `");
        let message =
            format!("this project's `{namespace}` would send your `{names}` to `{destination}`");
        Err(Error::new(Code::TrustRequired, message)
            .hint(format!("if that is right, run `wensity trust {namespace}` in a terminal"))
            .detail("registry", namespace)
            .detail("origin", destination.as_str())
            .detail("variables", missing))
    }

    pub(crate) fn trust_file(&self) -> Option<Utf8PathBuf> {
        Some(self.caller.config_directory()?.join(TRUST_FILE))
    }
}
