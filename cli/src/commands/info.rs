use wensity_proto::JsonEnum;
use wensity_proto::v1::{ComponentState, Failure, ItemDocs, ItemRequest, PropDocs};

use crate::output::Exit;
use crate::render::{BOLD, CYAN, DIM, PLAIN, Page, YELLOW};
use crate::session::Session;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// `button`, `@ns/button`, a URL, or a path to an item's JSON
    item: String,
}

pub(crate) async fn run(args: Args, session: &Session) -> Result<Exit, Failure> {
    let docs = session.call(ItemRequest { item: args.item }).await?;
    session.output.data(&docs, |page| draw(page, &docs));
    session.output.warnings(&docs.warnings);
    Ok(Exit::Done)
}

fn draw(page: &mut Page, docs: &ItemDocs) {
    let installed = match docs.state() {
        ComponentState::Unspecified => String::new(),
        ComponentState::Clean => ", installed".to_owned(),
        ComponentState::Untracked => ", in this project".to_owned(),
        state => format!(", installed, {}", state.json_name()),
    };
    page.styled(BOLD, &docs.id)
        .styled(DIM, format!("  {}, {}{installed}", docs.kind, docs.access_label))
        .end();
    page.block("", PLAIN, &docs.description);
    page.gap();
    if let Some(name) = &docs.component {
        draw_component(page, name, &docs.props, &docs.extends);
    }
    for part in &docs.subparts {
        draw_component(page, &part.name, &part.props, &part.extends);
    }
    page.gap();
    for function in &docs.functions {
        page.styled(BOLD, &function.name).text(": ").text(&function.signature);
        let from = function.import_path.as_ref().map(|path| format!("  from {path}"));
        page.styled(DIM, from.unwrap_or_default()).end();
        page.block("  ", DIM, function.description());
    }
    page.gap();
    for named in &docs.types {
        page.styled(BOLD, &named.name).text(" = ").text(&named.r#type).end();
    }
    page.gap();
    page.block("  ", PLAIN, &docs.usage);
    page.gap();
    page.block("", PLAIN, docs.note());
    page.gap();
    let dependencies = docs.dependencies.clone().unwrap_or_default();
    page.field("Packages", dependencies.npm.join(", "));
    page.field("Components", dependencies.components.join(", "));
    page.field("The example uses", docs.usage_needs.join(", "));
    page.field("Docs", &docs.docs_url);
    for (name, url) in docs.links.iter().filter(|(_, url)| **url != docs.docs_url) {
        page.field("See also", format!("{url} ({name})"));
    }
    page.field("Install", &docs.install_command);
}

fn draw_component(page: &mut Page, name: &str, props: &[PropDocs], extends: &[String]) {
    page.styled(BOLD, format!("<{name}>"));
    if !extends.is_empty() {
        page.styled(DIM, format!("  extends {}", extends.join(", ")));
    }
    page.end();
    let width = props.iter().map(|prop| prop.name.chars().count()).max().unwrap_or(0) + 2;
    for prop in props {
        page.text("  ").column(CYAN, &prop.name, width).text(&prop.r#type);
        if let Some(value) = &prop.default_value {
            page.styled(DIM, format!(" = {}", if value.is_empty() { "\"\"" } else { value }));
        }
        if prop.required {
            page.styled(YELLOW, "  required");
        }
        page.end();
        page.block(&" ".repeat(width + 2), DIM, &prop.description);
    }
}
