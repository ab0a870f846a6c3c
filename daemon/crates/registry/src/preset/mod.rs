//! shadcn's presets: a style with its colours, fonts and icons, which the `/init` route serves as one item.
//!
//! Such an item is named like `@shadcn/preset:base:nova:rtl`, so that the lockfile holds no host.

mod code;

use url::Url;
use wensity_base::{Code, Error, Result};

use crate::{Address, SHADCN, Session};

const BASES: [&str; 4] = ["base", "radix", "aria", "ui-sdk"];
const PARTS: [&str; 2] = ["theme", "font"];
const NAME_START: &str = "preset:";
const WENSITY_CODE_START: &str = "wsty1";

/// A preset as a person asks for it.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Preset {
    /// A name, a code or a URL.
    pub text: String,
    /// `--base`, which wins over one that `text` names.
    pub base: Option<String>,
    /// The base if neither `base` nor `text` names one.
    pub usual_base: Option<String>,
    pub rtl: bool,
    pub pointer: bool,
    /// `theme`, `font`, or nothing for the whole preset.
    pub only: Vec<String>,
}

/// The styles of `@shadcn`, as `components.json` names them.
pub fn shadcn_styles() -> Vec<String> {
    let of_base = |base| code::STYLES.split(' ').map(move |style| format!("{base}-{style}"));
    ["new-york", "default"]
        .map(str::to_owned)
        .into_iter()
        .chain(BASES.iter().flat_map(of_base))
        .collect()
}

/// The library that a style builds on. The old styles use Radix.
pub fn base_of_style(style: &str) -> &'static str {
    let is_its = |base: &&str| style.strip_prefix(*base).is_some_and(|rest| rest.starts_with('-'));
    BASES.into_iter().find(is_its).unwrap_or("radix")
}

/// Whether the installed item `id` is a preset. One is applied once, and never updated.
pub fn is_preset(id: &str) -> bool {
    match id.split_once('/') {
        Some((SHADCN, name)) => name.starts_with(NAME_START),
        _ => Url::parse(id).is_ok_and(|url| url.path().ends_with("/init")),
    }
}

/// Whether a CSS value names one of the fonts that presets choose from.
pub fn names_preset_font(value: &str) -> bool {
    let value = value.to_lowercase().replace(' ', "-");
    let first = value.split(',').next().unwrap_or_default().trim_matches(['"', '\'']);
    let name = first.trim_start_matches("var(--font-").trim_end_matches(')');
    let name = name.trim_end_matches("-variable");
    name == "geist-sans" || code::FONTS.split(' ').any(|font| font == name)
}

impl Session {
    /// Where `preset` is served. Nothing is downloaded.
    pub fn preset_address(&self, preset: &Preset) -> Result<Address> {
        if let Some(base) = preset.base.as_deref().filter(|base| !BASES.contains(base)) {
            return Err(unknown("base", base, &BASES));
        }
        if let Some(part) = preset.only.iter().find(|part| !PARTS.contains(&part.as_str())) {
            return Err(unknown("part of a preset", part, &PARTS));
        }
        let text = preset.text.trim();
        if !text.contains("://") {
            return named_address(text, preset);
        }
        let Address::Url(url) = self.address(text)? else { return Err(unknown_preset(text)) };
        // The address of shadcn's preset builder, as a browser shows it.
        let code = parameter(&url, "preset").filter(|_| url.path().ends_with("/create"));
        match code {
            Some(code) => {
                let base = preset.base.clone().or_else(|| parameter(&url, "base"));
                self.preset_address(&Preset { text: code, base, ..preset.clone() })
            }
            None => Ok(Address::Url(with_choices(url, preset))),
        }
    }

    /// The URL of `@shadcn`'s item `name`, if that is a preset.
    pub(crate) fn preset_url(&self, name: &str) -> Result<Option<Url>> {
        let words = name.strip_prefix(NAME_START).map(|rest| Vec::from_iter(rest.split(':')));
        let Some([base, text, flags @ ..]) = words.as_deref() else { return Ok(None) };
        let named = code::named(text);
        let Some(mut choices) = named.clone().or_else(|| code::decode(text)) else {
            return Ok(None);
        };
        // As shadcn does, these are left to the server.
        choices.retain(|choice| {
            !matches!(choice, ("chartColor", "neutral") | ("fontHeading", "inherit"))
        });
        let registry = self.caller.shadcn_base()?;
        let route = match registry.strip_suffix("/r") {
            Some(site) => Url::parse(&format!("{site}/init")),
            None => Url::parse(&registry).and_then(|url| url.join("/init")),
        };
        let mut url = route
            .map_err(|cause| Error::new(Code::ConfigInvalid, format!("`REGISTRY_URL`: {cause}")))?;
        let only = Vec::from_iter(PARTS.into_iter().filter(|part| flags.contains(part))).join(",");
        url.query_pairs_mut()
            .append_pair("base", base)
            .extend_pairs(choices)
            .append_pair("rtl", &flags.contains(&"rtl").to_string())
            .extend_pairs(named.is_none().then_some(("preset", text)))
            .extend_pairs((!only.is_empty()).then_some(("only", &only)))
            .extend_pairs(flags.contains(&"pointer").then_some(("pointer", "true")));
        Ok(Some(url))
    }
}

fn named_address(text: &str, preset: &Preset) -> Result<Address> {
    // `base-nova` names both.
    let own_base = text.rsplit_once('-').filter(|(base, _)| BASES.contains(base));
    let name = own_base.map_or(text, |(_, name)| name);
    if code::named(name).or_else(|| code::decode(name)).is_none() {
        return Err(unknown_preset(text));
    }
    let base = preset.base.as_deref().or(own_base.map(|(base, _)| base));
    let mut words = vec![base.or(preset.usual_base.as_deref()).unwrap_or(BASES[0]), name];
    words.extend(preset.rtl.then_some("rtl"));
    words.extend(preset.pointer.then_some("pointer"));
    words.extend(PARTS.into_iter().filter(|part| preset.only.iter().any(|asked| asked == part)));
    Ok(Address::named(SHADCN, &format!("{NAME_START}{}", words.join(":"))))
}

fn parameter(url: &Url, name: &str) -> Option<String> {
    url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

/// `url` with what the flags choose, and without the parameter that has shadcn count the request.
fn with_choices(mut url: Url, preset: &Preset) -> Url {
    let base =
        preset.base.clone().or_else(|| parameter(&url, "base")).or(preset.usual_base.clone());
    let chosen = [
        ("base", base),
        ("rtl", preset.rtl.then(|| "true".to_owned())),
        ("pointer", preset.pointer.then(|| "true".to_owned())),
        ("only", Some(preset.only.join(",")).filter(|only| !only.is_empty())),
    ];
    let chosen: Vec<_> =
        chosen.into_iter().filter_map(|(key, value)| Some((key, value?))).collect();
    let mut kept: Vec<(String, String)> = url.query_pairs().into_owned().collect();
    kept.retain(|(key, _)| key != "track" && chosen.iter().all(|(chosen, _)| chosen != key));
    url.set_query(None);
    if !(kept.is_empty() && chosen.is_empty()) {
        url.query_pairs_mut().extend_pairs(chosen).extend_pairs(kept);
    }
    url
}

fn unknown(what: &str, text: &str, valid: &[&str]) -> Error {
    Error::new(Code::InvalidInput, format!("there is no {what} `{text}`"))
        .hint(format!("choose from {}", valid.join(", ")))
}

fn unknown_preset(text: &str) -> Error {
    let message = match text.starts_with(WENSITY_CODE_START) {
        true => "that is a code of Wensity's own preset builder, whose format is not public, so it cannot be read".to_owned(),
        false => format!("`{text}` is neither the name of a preset nor a whole code"),
    };
    Error::new(Code::InvalidInput, message).hint(format!(
        "choose from {}, or copy the code or the URL from shadcn's preset builder",
        code::STYLES.replace(' ', ", ")
    ))
}
