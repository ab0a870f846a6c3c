//! `view`: an item's files, for a person to read before they install it.

use std::sync::Arc;

use serde_json::json;
use wensity_base::{Code, Error, Result, limits};
use wensity_proto::v1::{ViewRequest, ViewedFile, ViewedItem, ViewedItems};
use wensity_registry::Item;

use crate::call::Call;
use crate::scope::{self, CallScope};

pub(crate) async fn view(call: Arc<Call>, request: ViewRequest) -> Result<ViewedItems> {
    if !call.permissions().may_see_source {
        return Err(Error::new(Code::InvalidInput, "an item's source is shown to a person only")
            .hint("`wensity_get_item` gives its props and usage"));
    }
    limits::PLAN_ITEMS.check(request.items.len(), "this request")?;
    let download = || async {
        let session = CallScope::of(&call).await?.registries;
        let addresses = session.addresses(&request.items).await?;
        let items = session.resolve(&addresses).await?;
        let asked = items.into_iter().filter(|item| item.role == wensity_registry::Role::Requested);
        Ok(asked.map(|it| viewed(it.id.clone(), &it.download.item)).collect())
    };
    let items = super::suggesting(&call, scope::asking_for_trust(&call, download)).await?;
    Ok(ViewedItems { items })
}

fn viewed(id: String, item: &Item) -> ViewedItem {
    let files = item
        .files
        .iter()
        .map(|file| (file.path.as_str(), file.content.as_deref().unwrap_or_default()));
    let files = files.chain(item.stylesheet.map(|text| ("theme.css", text)));
    let variables = &item.css_vars;
    let has_css = !item.css.is_empty() || *variables != Default::default();
    let variables =
        json!({ "theme": variables.theme, "light": variables.light, "dark": variables.dark });
    ViewedItem {
        id,
        files: files
            .map(|(path, content)| ViewedFile {
                path: path.to_owned(),
                content: content.to_owned(),
            })
            .collect(),
        css: has_css.then(|| format!("{:#}", json!({ "cssVars": variables, "css": item.css }))),
    }
}
