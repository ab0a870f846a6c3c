use serde::Serialize;
use wensity_proto::JsonSchema;
use wensity_proto::v1::{
    ConventionsRequest, Failure, GetItemArguments, InstallCommandRequest, ItemDocs, ItemRequest,
    ItemsDocs, ItemsRequest, SearchRequest,
};

use crate::condense;
use crate::tool::{About, Effect, KB, Tool};

pub(super) fn search() -> Tool {
    Tool::forwarding::<SearchRequest>(About {
        name: "wensity_search",
        title: "Search components",
        description: "Find UI components by need or name, in the project and its registries. Pass a result's id to the other tools. One that is installed or has an importPath needs no install.",
        required: &[],
        cap: 64 * KB,
        effect: Effect::ReadsProject,
    })
    .condensed(&condense::SEARCH)
}

#[derive(Serialize)]
#[serde(untagged)]
enum Docs {
    One(Box<ItemDocs>),
    Several(ItemsDocs),
}

impl JsonSchema for Docs {
    const SCHEMA: &str = ItemDocs::SCHEMA;
}

pub(super) fn get_item() -> Tool {
    let about = About {
        name: "wensity_get_item",
        title: "Read components' docs",
        description: "The props, parts, hooks and a working example of one item or of several, as this project has them or would get them. A part also takes the DOM props in its extends. Read it before writing code. Never returns source.",
        required: &[],
        cap: 96 * KB,
        effect: Effect::ReadsProject,
    };
    let tool = Tool::new(about, |call, GetItemArguments { item, items }| async move {
        match item.filter(|item| !item.is_empty()) {
            Some(item) if items.is_empty() => {
                Ok(Docs::One(Box::new(call.daemon(ItemRequest { item }).await?)))
            }
            None if items.is_empty() => {
                Err(Failure::invalid_input("`item` or `items` is required")
                    .hint("pass an id from wensity_search"))
            }
            item => {
                let items = item.into_iter().chain(items).collect();
                call.daemon(ItemsRequest { items }).await.map(Docs::Several)
            }
        }
    });
    tool.or_answering::<ItemsDocs>().condensed(&condense::ITEM)
}

pub(super) fn get_install_command() -> Tool {
    Tool::forwarding::<InstallCommandRequest>(About {
        name: "wensity_get_install_command",
        title: "Get the install command",
        description: "The terminal command that installs these items, with the items and npm packages they bring. For when the person will run it; to install yourself, use wensity_plan_install.",
        required: &["items"],
        cap: 8 * KB,
        effect: Effect::ReadsProject,
    })
}

pub(super) fn get_conventions() -> Tool {
    Tool::forwarding::<ConventionsRequest>(About {
        name: "wensity_get_conventions",
        title: "Read the project's conventions",
        description: "How UI code is written in this project: import paths, icons, asChild or render, register() or Controller, \"use client\", tokens. Read it before writing code.",
        required: &[],
        cap: 32 * KB,
        effect: Effect::ReadsProject,
    })
}
