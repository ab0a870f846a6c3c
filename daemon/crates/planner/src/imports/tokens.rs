//! Who uses the variables and utilities that an item's CSS defines.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::AhoCorasick;
use wensity_base::RelPath;
use wensity_project::record::ItemRecord;
use wensity_source::css::Piece;

/// Tailwind's colour utilities, any of which takes the name of a `--color-*` variable.
const COLOR_UTILITIES: &str = "bg text border border-t border-r border-b border-l border-x border-y border-s border-e \
    ring ring-offset inset-ring outline divide from via to fill stroke accent caret decoration shadow placeholder";
/// Tailwind's other theme namespaces, each with the utilities that it feeds.
const NAMESPACES: [(&str, &str); 10] = [
    ("--animate-", "animate"),
    ("--font-", "font"),
    ("--text-", "text"),
    ("--radius-", "rounded rounded-t rounded-r rounded-b rounded-l"),
    ("--shadow-", "shadow"),
    ("--ease-", "ease"),
    ("--tracking-", "tracking"),
    ("--leading-", "leading"),
    ("--blur-", "blur backdrop-blur"),
    ("--spacing-", "p px py m mx my gap w h size"),
];

/// A variable such as `--color-brand`, or a utility's class.
pub(crate) type Token = String;

/// Collects, over many texts, which of them use which token.
pub(crate) struct TokenUses {
    /// Finds any spelling of any token.
    spellings: Option<AhoCorasick>,
    /// The token of each spelling.
    tokens: Vec<Token>,
    users: BTreeMap<Token, Vec<RelPath>>,
}

impl TokenUses {
    pub(crate) fn token_of(piece: &Piece) -> Option<Token> {
        let utility = || piece.within.first()?.strip_prefix("@utility ").map(str::trim);
        utility().or(piece.is_variable().then_some(&piece.name)).map(str::to_owned)
    }

    pub(crate) fn tokens_of(item: &ItemRecord) -> impl Iterator<Item = Token> {
        item.css
            .values()
            .flat_map(|style| style.pieces())
            .filter_map(|it| Self::token_of(&it.brought.piece))
    }

    pub(crate) fn is_defined_in(token: &str, stylesheet: &str) -> bool {
        stylesheet.contains(&format!("{token}:"))
            || stylesheet.contains(&format!("@utility {token} "))
    }

    pub(crate) fn new(tokens: &BTreeSet<Token>) -> Self {
        let pairs = tokens.iter().flat_map(|it| spellings(it).into_iter().map(|s| (s, it.clone())));
        let (spellings, tokens): (Vec<String>, Vec<Token>) = pairs.unzip();
        let spellings = (!tokens.is_empty()).then(|| AhoCorasick::new(spellings).ok()).flatten();
        Self { spellings, tokens, users: BTreeMap::new() }
    }

    pub(crate) fn search(&mut self, text: &str, path: impl Fn() -> Option<RelPath>) {
        for token in self.used_in(text) {
            self.users.entry(token).or_default().extend(path());
        }
    }

    pub(crate) fn used_in(&self, text: &str) -> BTreeSet<Token> {
        let Some(spellings) = &self.spellings else { return BTreeSet::new() };
        let is_in_name = |it: char| it.is_alphanumeric() || it == '-' || it == '_';
        let whole = spellings.find_overlapping_iter(text).filter(|found| {
            let is_variable = text[found.start()..].starts_with('(');
            (is_variable || !text[..found.start()].ends_with(is_in_name))
                && !text[found.end()..].starts_with(is_in_name)
        });
        let tokens: BTreeSet<&Token> =
            whole.map(|it| &self.tokens[it.pattern().as_usize()]).collect();
        tokens.into_iter().cloned().collect()
    }

    pub(crate) fn users_of(&self, token: &str) -> &[RelPath] {
        self.users.get(token).map_or(&[], Vec::as_slice)
    }
}

/// `(--x` covers `var(--x)` and Tailwind's `bg-(--x)`.
fn spellings(token: &str) -> Vec<String> {
    if !token.starts_with("--") {
        return vec![token.to_owned()];
    }
    let mut namespaces = NAMESPACES.into_iter().chain([("--color-", COLOR_UTILITIES)]);
    let classes = namespaces.find_map(|(prefix, utilities)| {
        let name = token.strip_prefix(prefix)?;
        Some(utilities.split_whitespace().map(move |utility| format!("{utility}-{name}")))
    });
    classes.into_iter().flatten().chain([format!("({token}")]).collect()
}
