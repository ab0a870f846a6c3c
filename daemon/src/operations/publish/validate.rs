//! `wensity registry validate`.

use std::sync::Arc;

use wensity_base::{Code, Error, Result, paths};
use wensity_proto::v1::{RegistryReport, ValidateRegistryRequest};
use wensity_registry::{GIT_PREFIX, GitHub, Source};

use crate::call::{Call, blocking};
use crate::scope::CallScope;
use crate::sources;

pub(crate) async fn run(
    call: Arc<Call>,
    request: ValidateRegistryRequest,
) -> Result<RegistryReport> {
    super::ensure_person(&call)?;
    let (assembly, folder) =
        match source_named(&call, request.registry.as_deref().unwrap_or_default()).await? {
            Some(source) => {
                (call.unless_abandoned(sources::read(&call, source)).await?.assembly, String::new())
            }
            None => {
                let registry = super::local_registry(&call, request.registry).await?;
                let folder = paths::relative(&call.real_directory()?, &registry.root);
                let disk = call.disk();
                (blocking(move || registry.assemble(&disk)).await?, folder)
            }
        };
    Ok(RegistryReport {
        items: assembly.listed() as u32,
        faults: super::faults(&assembly, &folder),
        additions: super::additions(&assembly),
    })
}

/// `None` for a path. What is on the disk comes before a repository of the same name.
async fn source_named(call: &Call, typed: &str) -> Result<Option<Source>> {
    let directory = call.real_directory()?;
    if typed.starts_with(GIT_PREFIX) {
        return Source::of_entry("the registry", &typed.into(), &directory);
    }
    let is_name =
        typed.starts_with('@') || (GitHub::parse(typed).is_some() && !typed.ends_with(".json"));
    if !is_name || directory.join(typed).exists() {
        return Ok(None);
    }
    let session = CallScope::of(call).await?.registries;
    let source = session.source(&session.registry(typed)?)?.ok_or_else(|| {
        Error::new(
            Code::InvalidInput,
            format!(
                "{typed} is neither a git repository nor a folder of this project's `registries`"
            ),
        )
        .hint("only a registry's sources can be checked; name its `registry.json`")
    });
    source.map(Some)
}
