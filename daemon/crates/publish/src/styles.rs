//! The author's theme, and which of its variables, keyframes and utilities a file uses.

use std::cell::LazyCell;

use camino::{Utf8Path, Utf8PathBuf};
use foldhash::HashSet;
use indexmap::IndexSet;
use serde_json::{Map, Value};
use wensity_base::{Result, paths};
use wensity_project::{Layout, Project};
use wensity_source::css::{self, Tokens};
use wensity_source::script::{exported_literal, is_script};
use wensity_source::survey::Survey;
use wensity_source::vocabulary::{PALETTES, SHADCN_COLORS};

use crate::Folder;
use crate::complete::{Addition, AdditionKind, BuiltItem};

const UTILITY: &str = "@utility";
const MAX_STYLESHEETS: usize = 64;
/// A class that starts with one of the words takes its value from a variable of the namespace. The last field is
/// the key of Tailwind v3's `theme` for the same.
const NAMESPACES: [(&str, &str, &str); 17] = [
    (
        "bg text border border-t border-r border-b border-l border-x border-y border-s border-e ring ring-offset \
         inset-ring outline divide from via to fill stroke caret accent decoration placeholder shadow",
        "color",
        "colors",
    ),
    ("animate", "animate", "animation"),
    ("font", "font", "fontFamily"),
    ("font", "font-weight", "fontWeight"),
    ("text", "text", "fontSize"),
    ("shadow", "shadow", "boxShadow"),
    ("inset-shadow", "inset-shadow", ""),
    ("drop-shadow", "drop-shadow", "dropShadow"),
    ("text-shadow", "text-shadow", ""),
    (
        "rounded rounded-t rounded-r rounded-b rounded-l rounded-s rounded-e rounded-tl rounded-tr rounded-bl rounded-br",
        "radius",
        "borderRadius",
    ),
    ("tracking", "tracking", "letterSpacing"),
    ("leading", "leading", "lineHeight"),
    ("ease", "ease", "transitionTimingFunction"),
    ("blur backdrop-blur", "blur", "blur"),
    ("aspect", "aspect", "aspectRatio"),
    ("w min-w max-w", "container", "maxWidth"),
    (
        "p px py pt pr pb pl ps pe m mx my mt mr mb ml ms me gap gap-x gap-y space-x space-y w h size min-w min-h \
         max-w max-h inset top right bottom left",
        "spacing",
        "spacing",
    ),
];
/// The steps of Tailwind's own scales. Every app has its values for them, which an item must leave alone.
const STEPS: &str = "3xs 2xs xs sm md base lg xl 2xl 3xl 4xl 5xl 6xl 7xl 8xl 9xl sans serif mono heading \
    tighter tight snug normal relaxed loose wide wider widest in out in-out spin ping pulse bounce video \
    thin light medium semibold bold black white";
/// How far before the name of some keyframes a word like `animation` may stand.
const ANIMATION_REACH: usize = 120;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Token {
    /// Without its `--`.
    Variable(String),
    /// `@keyframes NAME` or `@utility NAME`.
    Block(String),
    /// The rules of a class, by its name.
    Class(String),
    /// A key of a v3 config's `theme.extend`, and one below that.
    Configured(&'static str, String),
}

/// Only what an app does not have anyway.
#[derive(Default)]
pub(crate) struct Theme {
    tokens: Tokens,
    /// Tailwind v3's `theme.extend`.
    extension: Value,
    /// The last word of each name, by which most words of a file are passed over at once.
    endings: HashSet<String>,
}

impl Theme {
    pub(crate) fn read(folder: &Folder<'_>, project: &Project, layout: &Layout) -> Result<Self> {
        let mut theme = Self::default();
        theme.add_stylesheet(folder, project, &layout.css, &mut HashSet::default())?;
        let Tokens { theme: mapped, light, dark, .. } = &mut theme.tokens;
        for variables in [mapped, light, dark] {
            variables.retain(|name, _| !is_standard(name));
        }
        if let Some(path) = layout.tailwind_config.as_ref().filter(|_| project.tailwind == Some(3))
        {
            let config =
                own_text(folder, path).and_then(|text| exported_literal(path.as_str(), &text));
            theme.extension = config.unwrap_or_default()["theme"]["extend"].clone();
        }
        let Tokens { theme: mapped, light, dark, blocks, classes, .. } = &theme.tokens;
        let sections = theme
            .extension
            .as_object()
            .into_iter()
            .flat_map(Map::values)
            .filter_map(Value::as_object);
        let configured = sections.flatten().flat_map(|(key, value)| {
            std::iter::once(key).chain(value.as_object().into_iter().flat_map(Map::keys))
        });
        let names = mapped
            .keys()
            .chain(light.keys())
            .chain(dark.keys())
            .chain(blocks.keys())
            .chain(classes.keys())
            .chain(configured);
        theme.endings = names.map(|name| ending(name).to_owned()).collect();
        Ok(theme)
    }

    /// What a stylesheet imports comes before its own lines.
    fn add_stylesheet(
        &mut self,
        folder: &Folder<'_>,
        project: &Project,
        path: &Utf8Path,
        seen: &mut HashSet<Utf8PathBuf>,
    ) -> Result<()> {
        let is_new = seen.len() < MAX_STYLESHEETS && seen.insert(path.to_owned());
        let Some(text) = is_new.then(|| own_text(folder, path)).flatten() else { return Ok(()) };
        let invalid = |error: css::CssError| error.into_error(folder.draft.shown(path));
        for target in css::imports(&text).map_err(invalid)? {
            let beside = Some(paths::join(&path.with_file_name(""), &target))
                .filter(|it| folder.draft.is_file(it));
            if let Some(file) =
                beside.or_else(|| project.resolve_import(folder.draft, path, &target))
            {
                self.add_stylesheet(folder, project, &file, seen)?;
            }
        }
        self.tokens.add(&text).map_err(invalid)
    }

    /// What the file at `path` uses.
    pub(crate) fn used_by_file(&self, path: &str, text: &str) -> Vec<Token> {
        let mut used = self.used_by(text);
        // A utility whose name has no dash may as well be a variable of the script's.
        let survey = LazyCell::new(|| Survey::read(path, text).ok().filter(|_| is_script(path)));
        let is_class = |name: &str, survey: &Survey| {
            survey.classes.iter().any(|(class, _)| class.rsplit(':').next() == Some(name))
        };
        used.retain(|token| match token {
            Token::Block(head) if !head.contains('-') => {
                let name = head.strip_prefix(UTILITY).map(str::trim);
                name.is_none_or(|name| survey.as_ref().is_none_or(|survey| is_class(name, survey)))
            }
            Token::Class(name) => survey.as_ref().is_some_and(|survey| is_class(name, survey)),
            _ => true,
        });
        used
    }

    /// As Tailwind does, this takes any word of the text for a class, wherever it stands.
    fn used_by(&self, text: &str) -> Vec<Token> {
        if self.endings.is_empty() {
            return Vec::new();
        }
        let mut used = IndexSet::new();
        // What the file defines itself, as in a `style` attribute, it does not take from the theme.
        let mut defined = HashSet::default();
        let mut start = 0;
        for word in text.as_bytes().split(|it| !it.is_ascii_alphanumeric() && *it != b'-') {
            let end = start + word.len();
            if word.len() > 1 && self.endings.contains(ending(&text[start..end])) {
                let before = &text[..start];
                let word = &text[start..end];
                let after = &text[end..];
                match word.strip_prefix("--") {
                    Some(name) if after.trim_start_matches(['"', '\'']).starts_with(':') => {
                        defined.extend(self.variable(name))
                    }
                    Some(name) => used.extend(self.variable(name)),
                    None if before.ends_with("@keyframes ") => defined.extend(self.keyframes(word)),
                    None => self.look_up(before, word, after, &mut used),
                }
            }
            start = end + 1;
        }
        used.into_iter().filter(|token| !defined.contains(token)).collect()
    }

    fn look_up(&self, before: &str, word: &str, after: &str, used: &mut IndexSet<Token>) {
        if is_in_animation(before) {
            used.extend(self.keyframes(word));
        }
        used.extend(self.block(UTILITY, word).filter(|_| word != "container"));
        used.extend(self.tokens.classes.contains_key(word).then(|| Token::Class(word.to_owned())));
        if after.starts_with(':') {
            used.extend(self.variable(&format!("breakpoint-{}", word.trim_start_matches("max-"))));
        }
        let word = word.trim_start_matches('-');
        for (dash, _) in word.match_indices('-').take(2) {
            let start = &word[..dash];
            let name = &word[dash + 1..];
            for (_, namespace, key) in
                NAMESPACES.iter().filter(|(starts, ..)| has_word(starts, start))
            {
                let variable = format!("{namespace}-{name}");
                // `border-2` is a width, whatever `--color-2` may be.
                if is_standard(&variable) || (*namespace == "color" && name.parse::<u32>().is_ok())
                {
                    continue;
                }
                let is_mapped = self.tokens.theme.contains_key(&variable);
                used.extend(if is_mapped {
                    Some(Token::Variable(variable))
                } else {
                    self.configured(key, name)
                });
            }
        }
    }

    fn variable(&self, name: &str) -> Option<Token> {
        self.values(name).next().map(|_| Token::Variable(name.to_owned()))
    }

    fn block(&self, keyword: &str, name: &str) -> Option<Token> {
        Some(format!("{keyword} {name}"))
            .filter(|head| self.tokens.blocks.contains_key(head))
            .map(Token::Block)
    }

    fn keyframes(&self, name: &str) -> Option<Token> {
        self.block("@keyframes", name).or_else(|| self.configured("keyframes", name))
    }

    /// A config nests `brand-foreground` as `brand: { foreground }`.
    fn configured(&self, key: &'static str, name: &str) -> Option<Token> {
        let section = &self.extension[key];
        let outer = || {
            name.rsplit_once('-')
                .filter(|(outer, inner)| !section[outer][inner].is_null())
                .map(|it| it.0)
        };
        let name = if section[name].is_null() { outer()? } else { name };
        Some(Token::Configured(key, name.to_owned()))
    }

    /// The variable's value in each part of `cssVars` that has one.
    fn values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (&'static str, &'a String)> {
        let Tokens { theme, light, dark, .. } = &self.tokens;
        let parts = [("theme", theme), ("light", light), ("dark", dark)];
        parts.into_iter().filter_map(move |(part, variables)| Some((part, variables.get(name)?)))
    }

    /// Adds `token` to the item, and then what its value uses, unless `is_declared` says that an author has.
    pub(crate) fn supply(
        &self,
        token: &Token,
        item: &mut BuiltItem,
        is_declared: &mut dyn FnMut(&Token) -> bool,
    ) {
        let mut pending = vec![token.clone()];
        while let Some(token) = pending.pop() {
            if is_declared(&token) {
                continue;
            }
            let (kind, value, entries) = match &token {
                Token::Variable(name) => {
                    let values = self
                        .values(name)
                        .map(|(part, value)| (vec!["cssVars", part, name], value.as_str().into()));
                    (AdditionKind::Variable, format!("--{name}"), values.collect())
                }
                Token::Block(head) => (
                    AdditionKind::Rule,
                    head.clone(),
                    vec![(vec!["css", head.as_str()], self.tokens.blocks[head].clone())],
                ),
                Token::Class(name) => {
                    let rules = self.tokens.classes[name].iter().map(|(heads, body)| {
                        let heads = heads.iter().map(String::as_str);
                        (std::iter::once("css").chain(heads).collect(), body.clone())
                    });
                    (AdditionKind::Rule, format!(".{name}"), rules.collect())
                }
                Token::Configured(key, name) => {
                    let keys = vec!["tailwind", "config", "theme", "extend", key, name];
                    (
                        AdditionKind::Rule,
                        format!("theme.{key}.{name}"),
                        vec![(keys, self.extension[key][name].clone())],
                    )
                }
            };
            for (keys, entry) in entries {
                let text = entry.as_str().map_or_else(|| entry.to_string(), str::to_owned);
                let lead = if value.contains("animat") { "animation: " } else { "" };
                let used = self.used_by(&format!("{lead}{text}")).into_iter().rev();
                pending.extend(used.filter(|token| !matches!(token, Token::Class(_))));
                item.bytes += text.len();
                let field = item.fields.entry(keys[0]).or_insert(Value::Null);
                *keys[1..].iter().fold(field, object_entry) = entry;
            }
            item.additions.push(Addition { kind, value });
        }
    }
}

fn object_entry<'a>(object: &'a mut Value, key: &&str) -> &'a mut Value {
    if !object.is_object() {
        *object = Map::new().into();
    }
    &mut object[*key]
}

/// The tokens that an item's `fields` define.
pub(crate) fn declared_in(fields: &Map<String, Value>) -> HashSet<Token> {
    let entries =
        |value: Option<&'_ Value>| value.and_then(Value::as_object).cloned().unwrap_or_default();
    let mut declared = HashSet::default();
    for (part, variables) in entries(fields.get("cssVars")) {
        for name in entries(Some(&variables)).keys().map(|name| name.trim_start_matches("--")) {
            declared.insert(Token::Variable(name.to_owned()));
            // Installers make a utility of a colour by themselves.
            declared.extend((part != "theme").then(|| Token::Variable(format!("color-{name}"))));
        }
    }
    let mut rules = Vec::from_iter(entries(fields.get("css")));
    while let Some((head, body)) = rules.pop() {
        declared.insert(
            head.strip_prefix("--")
                .map_or(Token::Block(head.clone()), |it| Token::Variable(it.to_owned())),
        );
        declared.extend(head.strip_prefix('.').map(|name| Token::Class(name.to_owned())));
        rules.extend(entries(Some(&body)));
    }
    let extension = fields.get("tailwind").map(|it| &it["config"]["theme"]["extend"]);
    let sections =
        NAMESPACES.iter().map(|(_, namespace, key)| (*namespace, *key)).chain([("", "keyframes")]);
    for (namespace, key) in sections.filter(|_| extension.is_some()) {
        for (name, _) in entries(extension.map(|it| &it[key])) {
            declared.insert(match key {
                "keyframes" => Token::Block(format!("@keyframes {name}")),
                _ => Token::Variable(format!("{namespace}-{name}")),
            });
            declared.insert(Token::Configured(key, name));
        }
    }
    declared
}

/// The text of a stylesheet or a config of the author's workspace. A package's is not the author's to give away.
fn own_text(folder: &Folder<'_>, path: &Utf8Path) -> Option<String> {
    let workspace = Folder { root: &folder.draft.location.root, ..*folder };
    workspace.text(&workspace.path_of(path).ok()?).ok()
}

/// Whether Tailwind or `shadcn init` defines the variable.
fn is_standard(name: &str) -> bool {
    let color = name.strip_prefix("color-");
    let shade = color.and_then(|color| color.rsplit_once('-'));
    let is_step = |namespace: &str| {
        name.strip_prefix(namespace)
            .and_then(|it| it.strip_prefix('-'))
            .is_some_and(|it| has_word(STEPS, it))
    };
    has_word(SHADCN_COLORS, color.unwrap_or(name))
        || has_word("radius spacing sidebar-background", name)
        || name.starts_with("tw-")
        || shade.is_some_and(|(palette, shade)| {
            has_word(PALETTES, palette) && shade.parse::<u16>().is_ok()
        })
        || NAMESPACES.iter().any(|(_, namespace, _)| is_step(namespace))
        || is_step("breakpoint")
}

/// Whether what follows `before` is in the value of an `animation`, or in a class like `animate-[wiggle_1s]`.
fn is_in_animation(before: &str) -> bool {
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(ANIMATION_REACH))..];
    let Some((_, rest)) = near.rsplit_once("animat") else { return false };
    let value = ["e-[", "ion:", "ion\":", "ionName:", "ion-name:", "ion-name\":"]
        .iter()
        .find_map(|it| rest.strip_prefix(it));
    value.is_some_and(|value| {
        !value.trim_start().contains([';', ']', '\n']) && !value.ends_with('.')
    })
}

fn ending(name: &str) -> &str {
    &name[name.bytes().rposition(|it| it == b'-' || it == b' ').map_or(0, |at| at + 1)..]
}

fn has_word(words: &str, word: &str) -> bool {
    words.split(' ').any(|it| it == word)
}
