//! `wensity build`.

use std::sync::{Arc, Mutex};

use camino::{Utf8Path, Utf8PathBuf};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use wensity_base::{Code, Error, Result, paths};
use wensity_planner::{BuiltRegistry, ChangeKind};
use wensity_project::{Draft, Files, Location};
use wensity_proto::v1::{BuildReport, BuildRequest, ChangeResult, RegistryFault};
use wensity_publish::MANIFEST;

use crate::call::{Call, blocking};
use crate::change::{self, Intent, Planner};
use crate::scope::Reader;
use crate::sources::LocalRegistry;
use crate::state::unpoisoned;

const USUAL_OUTPUT: &str = "public/r";
/// `wensity registry validate` shows the rest.
const MAX_FAULTS_SHOWN: usize = 10;

#[derive(Clone)]
struct Build {
    registry: LocalRegistry,
    /// With its symlinks followed.
    output: Utf8PathBuf,
    /// What paths in messages start from.
    directory: Utf8PathBuf,
    /// Of the latest plan.
    report: Arc<Mutex<Option<BuildReport>>>,
}

pub(crate) async fn run(call: Arc<Call>, request: BuildRequest) -> Result<ChangeResult> {
    super::ensure_person(&call)?;
    let directory = call.real_directory()?;
    let is_named = request.registry.is_some();
    let registry = super::local_registry(&call, request.registry).await?;
    let output = match request.output {
        Some(output) => paths::join(&directory, output),
        None => (if is_named { &directory } else { &registry.root }).join(USUAL_OUTPUT),
    };
    let disk = call.disk();
    let root = registry.location.root.clone();
    let real = blocking({
        let output = output.clone();
        move || Draft::new(&disk, &Location::at("/".into())).real(&output)
    })
    .await?;
    // A cloned repository could make `public` a link to any folder of the user's.
    if output.starts_with(&root) && !real.starts_with(&root) {
        let message = format!(
            "a symlink takes `{}` out of the project",
            paths::relative(&directory, &output)
        );
        return Err(Error::new(Code::PathUnsafe, message)
            .hint("nothing was changed; name the real folder with `--output`"));
    }
    let location = if real.starts_with(&root) {
        registry.location.clone()
    } else {
        Location::at(real.clone())
    };
    let build = Build { registry, output: real, directory, report: Arc::default() };
    change::perform(&call, build, location, request.options).await
}

impl Build {
    fn is_in_project(&self) -> bool {
        self.output.starts_with(&self.registry.location.root)
    }

    fn shown(&self, path: &Utf8Path) -> String {
        paths::relative(&self.directory, path)
    }

    fn build(&self, files: &dyn Files) -> Result<BuiltRegistry> {
        let assembly = self.registry.assemble(files)?;
        let (fatal, others): (Vec<_>, Vec<_>) =
            super::faults(&assembly, &self.shown(&self.registry.root))
                .into_iter()
                .partition(|fault| fault.stops_build);
        if !fatal.is_empty() {
            return Err(refusal(&fatal));
        }
        let names = assembly.items.iter().map(|item| format!("{}.json", item.name));
        let built =
            names.zip(assembly.built_items()).chain([(MANIFEST.to_owned(), assembly.index())]);
        let built = BuiltRegistry {
            folder: self.output.clone(),
            files: built.map(|(name, content)| (name, content.into())).collect(),
            faults: others
                .iter()
                .map(|fault| format!("{}; {}", described(fault), fault.hint))
                .collect(),
            is_in_project: self.is_in_project(),
        };
        let is_built = |source: &Utf8PathBuf| {
            source.strip_prefix(&self.output).is_ok_and(|it| built.files.contains_key(it.as_str()))
        };
        if let Some(source) =
            assembly.sources().map(|path| self.registry.root.join(path)).find(is_built)
        {
            return Err(Error::new(
                Code::InvalidInput,
                format!("the build would replace its own source `{}`", self.shown(&source)),
            )
            .hint("nothing was changed; choose another folder with `--output`"));
        }
        *unpoisoned(&self.report) = Some(BuildReport {
            output: self.shown(&self.output),
            items: assembly.items.len() as u32,
            additions: super::additions(&assembly),
        });
        Ok(built)
    }
}

fn described(fault: &RegistryFault) -> String {
    format!("{}:{}: {}", fault.path, fault.line, fault.message)
}

fn refusal(faults: &[RegistryFault]) -> Error {
    let mut lines = vec!["the registry cannot be built:".to_owned()];
    lines.extend(faults.iter().take(MAX_FAULTS_SHOWN).map(described));
    lines.extend(
        (faults.len() > MAX_FAULTS_SHOWN)
            .then(|| format!("and {} more", faults.len() - MAX_FAULTS_SHOWN)),
    );
    Error::new(Code::RegistryInvalid, lines.join("\n"))
        .hint(
            "nothing was written; `wensity registry validate` shows every fault, and what mends it",
        )
        .detail("faults", serde_json::to_value(faults).unwrap_or_default())
}

impl Intent for Build {
    fn kind(&self) -> ChangeKind {
        ChangeKind::Build
    }

    fn prepare<'a>(
        &'a self,
        call: &'a Call,
        location: &'a Location,
    ) -> BoxFuture<'a, Result<Planner>> {
        async move {
            call.progress("Reading the registry");
            let build = self.clone();
            let disk = call.disk();
            let built = blocking(move || build.build(&disk)).await?;
            Ok(Reader::at(call, location.clone())
                .planner(move |context| wensity_planner::build(context, &built)))
        }
        .boxed()
    }

    fn build_report(&self) -> Option<BuildReport> {
        unpoisoned(&self.report).clone()
    }

    fn creates_project(&self) -> bool {
        !self.is_in_project()
    }
}
