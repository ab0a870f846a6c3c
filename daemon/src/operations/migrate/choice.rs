//! From what a person asked for to a migration. An unknown name fails here, with the valid ones.

use std::sync::Arc;

use serde_json::Value;
use wensity_base::{Code, Error, Result};
use wensity_planner::{MigrateOptions, Migration};
use wensity_project::{Flag, Project, Setting, Settings};
use wensity_proto::v1::{MigrateRequest, MigrationKind, PresetChoice};
use wensity_registry::{Address, Preset, Session, base_of_style, shadcn_styles};
use wensity_source::script::ICON_LIBRARIES;

const BASE_COLORS: [&str; 9] =
    ["neutral", "stone", "zinc", "gray", "slate", "mauve", "olive", "mist", "taupe"];

/// With a preset, also the address of its item.
pub(super) async fn migration(
    request: &MigrateRequest,
    options: &MigrateOptions,
    project: &Project,
    session: &Session,
) -> Result<(Migration, Option<Address>)> {
    let settings = || {
        project.shadcn.as_ref().ok_or_else(|| {
            Error::new(
                Code::IncompatibleProject,
                "this needs shadcn's `components.json`, which the project lacks",
            )
            .hint("`wensity init --preset nova` sets the project up for shadcn; in a workspace, name the app with `--cwd`")
        })
    };
    let old = |setting, usual: &str| -> Result<String> {
        let configured = settings()?.get(setting);
        Ok(request.from.as_deref().or(configured).unwrap_or(usual).to_owned())
    };
    let to = request.to.trim();
    let migration = match request.kind() {
        MigrationKind::Style => Migration::Style(style(session, settings()?, to).await?),
        MigrationKind::Icons => {
            let from = old(Setting::IconLibrary, "lucide")?;
            if let Some(name) = [to, &from].into_iter().find(|name| !ICON_LIBRARIES.contains(name))
            {
                return Err(unknown("icon library", name, &ICON_LIBRARIES.join(", ")));
            }
            if from == to {
                return Err(Error::new(
                    Code::InvalidInput,
                    format!("the project's icon library is `{to}` already"),
                )
                .hint("to convert the icons that are left of another, name that with `--from`"));
            }
            Migration::Icons { from, to: to.to_owned() }
        }
        MigrationKind::BaseColor => {
            Migration::BaseColor { from: old(Setting::BaseColor, "neutral")?, to: to.to_owned() }
        }
        MigrationKind::Radix => Migration::Radix,
        MigrationKind::Rtl => settings().map(|_| Migration::Rtl)?,
        MigrationKind::Cn => Migration::Cn,
        MigrationKind::Preset => {
            let settings =
                if options.is_first_setup { project.shadcn.as_ref() } else { Some(settings()?) };
            return preset(session, settings, request.preset.clone().unwrap_or_default()).await;
        }
        MigrationKind::Unspecified => {
            return Err(unknown("migration", "", "style, icons, base-color, radix, rtl, cn"));
        }
    };
    Ok((migration, None))
}

/// `nova` means that style on the project's own base. A style that is newer than this program passes if the registry has it.
async fn style(session: &Session, settings: &Settings, name: &str) -> Result<String> {
    let known = shadcn_styles();
    let on_own_base =
        format!("{}-{name}", base_of_style(settings.get(Setting::Style).unwrap_or_default()));
    let spellings = [name, &on_own_base, name.trim_end_matches("-v4")];
    if let Some(style) = spellings.into_iter().find(|it| known.iter().any(|known| known == it)) {
        return Ok(style.to_owned());
    }
    if is_plain_name(name)
        && !session.shadcn_file(&format!("styles/{name}/index.json")).await?.is_null()
    {
        return Ok(name.to_owned());
    }
    let on_base = |style: &&String| style.starts_with("base-");
    let looks = Vec::from_iter(known.iter().filter(on_base).map(|style| &style["base-".len()..]));
    let valid = format!(
        "{}, new-york and default; `base-`, `radix-` or `aria-` in front, as in `base-nova`, also changes the library",
        looks.join(", ")
    );
    Err(unknown("style", name, &valid))
}

pub(super) async fn base_color(session: &Session, name: &str) -> Result<Arc<Value>> {
    let colors = match is_plain_name(name) {
        true => session.shadcn_file(&format!("colors/{name}.json")).await?,
        false => Arc::default(),
    };
    let has_tokens = colors["cssVars"].is_object() || colors["cssVarsV4"].is_object();
    if has_tokens { Ok(colors) } else { Err(unknown("base colour", name, &BASE_COLORS.join(", "))) }
}

async fn preset(
    session: &Session,
    settings: Option<&Settings>,
    choice: PresetChoice,
) -> Result<(Migration, Option<Address>)> {
    if choice.preset.is_none() && settings.is_some() {
        let message =
            "the project is set up for shadcn already, and the usual preset would change its look";
        return Err(Error::new(Code::InvalidInput, message)
            .hint("`wensity migrate` changes one thing, such as `rtl`; `--preset NAME` changes the whole look"));
    }
    let mut preset = Preset::default();
    preset.text = choice.preset.unwrap_or_else(|| "nova".to_owned());
    preset.base = choice.base;
    preset.usual_base =
        settings.map(|it| base_of_style(it.get(Setting::Style).unwrap_or_default()).to_owned());
    preset.rtl = choice.rtl.unwrap_or(settings.is_some_and(|it| it.is_on(Flag::RightToLeft)));
    preset.pointer = choice.pointer;
    preset.only = choice.only;
    let address = session.preset_address(&preset)?;
    let mut config = session.item(&address).await?.item.config.clone();
    if !config.is_object() {
        config = Value::Object(serde_json::Map::new());
    }
    let is_whole = config["style"].is_string();
    if let Some(is_on) = choice.css_variables {
        config["tailwind"] = serde_json::json!({ "baseColor": config["tailwind"]["baseColor"], "cssVariables": is_on });
    }
    Ok((Migration::Preset { config, is_whole }, Some(address)))
}

/// Whether `name` can be part of a URL's path and change nothing else of it.
pub(super) fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '-')
}

fn unknown(what: &str, name: &str, valid: &str) -> Error {
    let message = if name.is_empty() {
        format!("no {what} was named")
    } else {
        format!("there is no {what} `{name}`")
    };
    Error::new(Code::InvalidInput, message).hint(format!("choose from {valid}"))
}
