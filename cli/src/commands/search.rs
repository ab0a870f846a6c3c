use wensity_proto::v1::{Failure, SearchRequest};

use super::list;
use crate::output::Exit;
use crate::render::DIM;
use crate::session::Session;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A need or a name, such as `confirm a delete`
    #[arg(required_unless_present_any = ["flagged_query", "similar_to", "kind", "category", "tag", "tier", "dependency"])]
    query: Vec<String>,
    /// Only this one: `@ns`, `owner/repo[#ref]` or the URL of an index
    #[arg(long)]
    registry: Option<String>,
    /// The need or the name, as shadcn takes it; the argument is then the registry
    #[arg(long = "query", value_name = "TEXT", conflicts_with = "registry")]
    flagged_query: Option<String>,
    /// Only items of this kind, such as `component` or `block`
    #[arg(long = "type", value_name = "KIND")]
    kind: Option<String>,
    /// Only items in this category
    #[arg(long)]
    category: Option<String>,
    /// Only items with this tag
    #[arg(long)]
    tag: Option<String>,
    /// Only `free` or only `pro` items
    #[arg(long)]
    tier: Option<String>,
    /// Only items that use this npm package
    #[arg(long, value_name = "PACKAGE")]
    dependency: Option<String>,
    /// Find items like this one
    #[arg(long, value_name = "ITEM")]
    similar_to: Option<String>,
    /// How many results to show [default: 8]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// How many results to pass over
    #[arg(long, value_name = "N")]
    offset: Option<u32>,
    /// Fetch the registries' indexes again
    #[arg(long)]
    refresh: bool,
}

pub(crate) async fn run(args: Args, session: &Session) -> Result<Exit, Failure> {
    let Args {
        query,
        registry,
        flagged_query,
        kind,
        category,
        tag,
        tier,
        dependency,
        similar_to,
        limit,
        offset,
        refresh,
    } = args;
    let argument = Some(query.join(" "));
    let (registry, query) =
        if flagged_query.is_some() { (argument, flagged_query) } else { (registry, argument) };
    let request = SearchRequest {
        query,
        registry,
        kind,
        category,
        tag,
        tier,
        dependency,
        similar_to,
        limit,
        offset,
        refresh,
    };
    let found = session.call(request).await?;
    session.output.data(&found, |page| {
        list::draw(page, &found);
        let next = offset.unwrap_or(0).saturating_add(found.count);
        if next < found.total {
            page.gap();
            page.styled(DIM, format!("{} more with `--offset {next}`", found.total - next)).end();
        }
    });
    session.output.warnings(&found.warnings);
    Ok(Exit::Done)
}
