//! `resolve`, and the two questions that a client asks while a person walks the conflicts.
//! The walk holds no lock and leaves nothing here, so it may take any time, and end at any moment.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use wensity_base::{Code, Error, Hash, Result, paths};
use wensity_planner::{self as planner, ChangeKind, ResolveOptions, SettledFile};
use wensity_project::Location;
use wensity_proto::v1::{
    ChangeResult, ConflictSide, MarkedConflict, MarkedFile, MarkedFiles, MarkedFilesRequest,
    MarkedSection, ReadMarkersRequest, ResolveRequest,
};
use wensity_source::conflicts::{self, Section, Side};

use crate::call::{Call, blocking};
use crate::change::{self, Intent, Planner, path_from_project, place};
use crate::locks::WhenLocked;
use crate::scope::{self, Reader};
use crate::typed_names;

struct Resolution(ResolveOptions);

pub(super) async fn run(call: Arc<Call>, request: ResolveRequest) -> Result<ChangeResult> {
    refuse_unless(request.settled.is_empty() || call.permissions().may_see_source)?;
    let location = scope::locate(&call).await?;
    let mut options = ResolveOptions::default();
    options.side = match request.side() {
        ConflictSide::Unspecified => None,
        ConflictSide::Ours => Some(Side::Ours),
        ConflictSide::Theirs => Some(Side::Theirs),
    };
    options.items = request.items;
    for file in request.settled {
        let seen = Hash::from_hex(&file.seen_hash).ok_or_else(|| {
            Error::new(Code::InvalidInput, format!("`{}` has no valid `seen_hash`", file.path))
                .hint("pass the `hash` that came with the file's conflicts")
        })?;
        let path = paths::join(&location.dir, &file.path);
        options.settled.insert(path, SettledFile { seen, text: file.text });
    }
    change::perform(&call, Resolution(options), location, request.options).await
}

impl Intent for Resolution {
    fn kind(&self) -> ChangeKind {
        ChangeKind::Resolve
    }

    fn prepare<'a>(
        &'a self,
        call: &'a Call,
        location: &'a Location,
    ) -> BoxFuture<'a, Result<Planner>> {
        async move {
            let reader = Reader::at(call, location.clone());
            let mut options = self.0.clone();
            options.items = typed_names::offline(call, &reader, options.items).await?;
            Ok(reader.planner(move |context| planner::resolve(context, &options)))
        }
        .boxed()
    }
}

pub(super) async fn marked_files(
    call: Arc<Call>,
    MarkedFilesRequest { items, wait }: MarkedFilesRequest,
) -> Result<MarkedFiles> {
    refuse_unless(call.permissions().may_see_source)?;
    let reader = Reader::of(&call).await?;
    // Better said before the questions than after them.
    change::check_idle(&reader.location, WhenLocked::from_wait_flag(wait)).await?;
    let items = typed_names::offline(&call, &reader, items).await?;
    let work = move |context: &planner::Context<'_>| {
        let files = planner::marked_files(context, &items)?.into_iter();
        let files = files.map(|it| marked(path_from_project(context.location, &it.path), it.text));
        Ok(MarkedFiles { files: files.collect() })
    };
    reader.read(work).await
}

pub(super) async fn read_markers(
    _: Arc<Call>,
    ReadMarkersRequest { path, text }: ReadMarkersRequest,
) -> Result<MarkedFile> {
    blocking(move || Ok(marked(path, text))).await
}

fn marked(path: String, text: String) -> MarkedFile {
    let section = |section: &Section| MarkedSection {
        label: section.label.clone(),
        text: text[section.range.clone()].to_owned(),
    };
    let conflicts = conflicts::find(&path, &text).into_iter().map(|conflict| MarkedConflict {
        place: Some(place(&conflict)),
        start: conflict.range.start as u64,
        end: conflict.range.end as u64,
        ours: Some(section(&conflict.ours)),
        base: conflict.base.as_ref().map(section),
        theirs: Some(section(&conflict.theirs)),
    });
    let conflicts = conflicts.collect();
    MarkedFile { path, hash: Hash::of(&text).to_string(), text, conflicts }
}

fn refuse_unless(is_permitted: bool) -> Result<()> {
    if is_permitted {
        return Ok(());
    }
    Err(Error::new(Code::InvalidInput, "only a person can settle conflicts one by one")
        .hint("run `wensity resolve` in a terminal"))
}
