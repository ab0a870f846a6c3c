use rmcp::model::JsonObject;
use serde::Deserialize;
use wensity_proto::JsonSchema;
use wensity_proto::v1::{
    CheckThemeArguments, OverlayThemeRequest, Palette, ThemeTokensRequest, ValidateThemeRequest,
};

use crate::tool::{About, Effect, KB, Tool};

pub(super) fn get_theme() -> Tool {
    Tool::forwarding::<ThemeTokensRequest>(About {
        name: "wensity_get_theme",
        title: "Read the design tokens",
        description: "The project's CSS tokens: their values in each theme, the installed components that read them, and how to override one.",
        required: &[],
        cap: 32 * KB,
        effect: Effect::ReadsProject,
    })
}

pub(super) fn validate_theme() -> Tool {
    let about = About {
        name: "wensity_validate_theme",
        title: "Check colour contrast",
        description: "Check WCAG 2 contrast of the project's theme, or of a candidate palette before you write it. Pairs go by name: foreground on background, X-foreground on X, and those in the components' classes. Suggests colours that pass.",
        required: &["theme"],
        cap: 32 * KB,
        effect: Effect::ReadsProject,
    };
    Tool::new(about, |call, Validation { theme, candidate, overlay }| async move {
        match overlay {
            true => call.daemon(OverlayThemeRequest { theme, candidate }).await,
            false => call.daemon(ValidateThemeRequest { theme, candidate }).await,
        }
    })
}

/// Tells an empty `colors` from none, which a protobuf map cannot: an empty palette must not pass
/// on the strength of the project's.
#[derive(Deserialize)]
#[serde(try_from = "JsonObject")]
struct Validation {
    theme: i32,
    candidate: Option<Palette>,
    overlay: bool,
}

impl TryFrom<JsonObject> for Validation {
    type Error = serde_json::Error;

    fn try_from(arguments: JsonObject) -> serde_json::Result<Self> {
        let has_colors = arguments.contains_key("colors");
        let CheckThemeArguments { theme, colors, overlay } =
            serde_json::from_value(arguments.into())?;
        Ok(Self { theme, candidate: has_colors.then_some(Palette { colors }), overlay })
    }
}

impl JsonSchema for Validation {
    const SCHEMA: &str = CheckThemeArguments::SCHEMA;
}
