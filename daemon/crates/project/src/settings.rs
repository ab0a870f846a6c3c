//! `wensity.json` and `components.json`, as found or as they would be written.

use camino::{Utf8Path, Utf8PathBuf};
use serde_json::{Value, json};
use wensity_base::{Code, Error, Result, paths};

use crate::{Draft, Framework, Project, class_prefix, without_script_extension};

const WENSITY_VERSION: u64 = 1;

/// Declares settings of one type, each with its keys in the JSON file.
macro_rules! settings {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $keys:expr,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name { $($variant,)* }

        impl $name {
            const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The keys that lead to the setting, outermost first.
            pub fn keys(self) -> &'static [&'static str] {
                match self { $(Self::$variant => &$keys,)* }
            }
        }
    };
}

settings! {
    /// A setting whose value is text.
    Setting {
        ComponentsFolder = ["components"],
        UtilsFile = ["utils"],
        WensityRegistry = ["registry"],
        DefaultRegistry = ["defaultRegistry"],
        Style = ["style"],
        IconLibrary = ["iconLibrary"],
        MenuColor = ["menuColor"],
        Stylesheet = ["tailwind", "css"],
        TailwindConfig = ["tailwind", "config"],
        ClassPrefix = ["tailwind", "prefix"],
        BaseColor = ["tailwind", "baseColor"],
        ComponentsAlias = ["aliases", "components"],
        UtilsAlias = ["aliases", "utils"],
        UiAlias = ["aliases", "ui"],
        LibAlias = ["aliases", "lib"],
        HooksAlias = ["aliases", "hooks"],
    }
}

settings! {
    /// A setting whose value is `true` or `false`.
    Flag {
        ServerComponents = ["rsc"],
        TypeScript = ["tsx"],
        RightToLeft = ["rtl"],
        CssVariables = ["tailwind", "cssVariables"],
    }
}

/// Which config file places an item, when the project has both.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    /// `@wensity` and `@starter`.
    Wensity,
    Shadcn,
}

impl Family {
    pub fn of(namespace: Option<&str>) -> Self {
        if matches!(namespace, Some("@wensity" | "@starter")) {
            Self::Wensity
        } else {
            Self::Shadcn
        }
    }

    pub fn file_name(self) -> &'static str {
        if self == Self::Wensity { "wensity.json" } else { "components.json" }
    }
}

#[derive(Debug, Clone)]
pub struct Settings {
    pub family: Family,
    pub json: Value,
    /// False when these are what we would write.
    pub exists: bool,
}

impl Settings {
    pub(crate) fn read(draft: &Draft<'_>, dir: &Utf8Path, family: Family) -> Result<Option<Self>> {
        let path = dir.join(family.file_name());
        let Some(json) = draft.json(&path)? else { return Ok(None) };
        let invalid = |cause: String| {
            Error::new(Code::ConfigInvalid, format!("`{}`: {cause}", draft.shown(&path)))
                .detail("file", draft.shown(&path))
        };
        if family == Family::Wensity
            && json["version"].as_u64().is_some_and(|version| version > WENSITY_VERSION)
        {
            return Err(invalid(format!(
                "its version is {}, and this wensity reads {WENSITY_VERSION}",
                json["version"]
            ))
            .hint("upgrade wensity"));
        }
        let settings = Self { family, json, exists: true };
        match settings.first_of_wrong_type() {
            Some((keys, expected)) => {
                Err(invalid(format!("`{}` must be {expected}", keys.join(".")))
                    .hint("nothing was changed; mend it and try again"))
            }
            None => Ok(Some(settings)),
        }
    }

    /// The keys of a setting whose value has the wrong type, and what it should be.
    fn first_of_wrong_type(&self) -> Option<(&'static [&'static str], &'static str)> {
        const OBJECTS: [&[&str]; 3] = [&["aliases"], &["tailwind"], &["registries"]];
        let is_wrong = |keys: &[&str], is_right: fn(&Value) -> bool| {
            !self.at(keys).is_null() && !is_right(self.at(keys))
        };
        // In `wensity.json` a style is an object.
        let is_text = |it: &&Setting| self.family == Family::Shadcn || **it != Setting::Style;
        let objects = OBJECTS.into_iter().filter(|keys| is_wrong(keys, Value::is_object));
        let flags = Flag::ALL.iter().map(|flag| flag.keys());
        let flags = flags.filter(|keys| is_wrong(keys, Value::is_boolean));
        let texts = Setting::ALL.iter().filter(is_text).map(|setting| setting.keys());
        let texts = texts.filter(|keys| is_wrong(keys, Value::is_string));
        objects
            .map(|keys| (keys, "an object"))
            .chain(flags.map(|keys| (keys, "`true` or `false`")))
            .chain(texts.map(|keys| (keys, "a string")))
            .next()
    }

    fn at(&self, keys: &[&str]) -> &Value {
        keys.iter().fold(&self.json, |value, key| &value[key])
    }

    /// The setting's text, unless it is empty.
    pub fn get(&self, setting: Setting) -> Option<&str> {
        self.at(setting.keys()).as_str().filter(|text| !text.is_empty())
    }

    /// Whether the flag is on. One that is not given has shadcn's default.
    pub fn is_on(&self, flag: Flag) -> bool {
        let default = matches!(flag, Flag::TypeScript | Flag::CssVariables);
        self.at(flag.keys()).as_bool().unwrap_or(default)
    }

    /// The file or folder that a setting names, also when it was written on Windows.
    pub(crate) fn path(&self, dir: &Utf8Path, setting: Setting) -> Option<Utf8PathBuf> {
        Some(paths::join(dir, self.get(setting)?.replace('\\', "/")))
    }

    /// The text at any path, such as `tailwind/css`, unless it is empty.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.at(&Vec::from_iter(path.split('/'))).as_str().filter(|text| !text.is_empty())
    }

    /// The flag at any path.
    pub fn flag(&self, path: &str) -> Option<bool> {
        self.at(&Vec::from_iter(path.split('/'))).as_bool()
    }

    /// What the project's own layout suggests.
    pub fn infer(draft: &Draft<'_>, project: &Project, family: Family) -> Self {
        let dir = &project.package.dir;
        let path = |below: &str| paths::relative(dir, &project.source_root.join(below));
        let shown = |file: Option<Utf8PathBuf>| file.map(|file| paths::relative(dir, &file));
        let shadcn = project.shadcn.is_some().then(|| project.layout(draft, Family::Shadcn));
        let utils_file = shadcn.as_ref().map_or_else(
            || project.source_root.join("lib/utils.ts"),
            |layout| layout.utils.path.clone(),
        );
        let css = shown(
            shadcn
                .as_ref()
                .map(|layout| layout.css.clone())
                .or_else(|| project.find_stylesheet(draft)),
        )
        .unwrap_or_else(|| paths::relative(dir, &project.default_stylesheet()));
        let config = shown(project.find_tailwind_config(draft))
            .filter(|_| project.tailwind == Some(3))
            .unwrap_or_default();
        let alias = |below: &str| project.alias_of_folder(&project.source_root.join(below));
        let utils = shadcn
            .and_then(|layout| layout.utils.alias)
            .or_else(|| project.aliases.specifier(&utils_file));
        let utils = utils.map(|alias| match project.wants_extensions {
            true => without_script_extension(&alias).to_owned(),
            false => alias,
        });
        let json = match family {
            Family::Wensity => {
                let aliases = [("components", alias("components/wensity")), ("utils", utils)];
                let aliases: Value =
                    aliases.into_iter().filter_map(|(key, alias)| Some((key, alias?))).collect();
                let tailwind = if config.is_empty() {
                    json!({ "css": css })
                } else {
                    json!({ "config": config, "css": css })
                };
                json!({ "version": WENSITY_VERSION, "components": path("components/wensity"), "utils": without_script_extension(&paths::relative(dir, &utils_file)), "tailwind": tailwind, "aliases": aliases })
            }
            Family::Shadcn => {
                // With no alias, a path from the project stands in for one.
                let or_path = |alias: Option<String>, below: &str| {
                    alias.unwrap_or_else(|| format!("./{}", path(below)))
                };
                let config_file = (!config.is_empty()).then(|| dir.join(&config));
                let prefix = class_prefix(draft, &paths::join(dir, &css), config_file.as_deref())
                    .unwrap_or_default();
                let folder = |below: &str| or_path(alias(below), below);
                json!({
                    "$schema": "https://ui.shadcn.com/schema.json",
                    "style": "new-york",
                    "rsc": project.framework == Framework::NextApp,
                    "tsx": true,
                    "tailwind": { "config": config, "css": css, "baseColor": "neutral", "cssVariables": true, "prefix": prefix },
                    "iconLibrary": "lucide",
                    "aliases": {
                        "components": folder("components"), "utils": or_path(utils, "lib/utils"), "ui": folder("components/ui"),
                        "lib": folder("lib"), "hooks": folder("hooks"),
                    },
                })
            }
        };
        Self { family, json, exists: false }
    }
}
