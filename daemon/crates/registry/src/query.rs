//! Tells the parameters of a URL that say which item is meant from those that may be a secret.
//!
//! An id is committed, so a parameter is in it only if neither its name nor its value looks like a credential.

use url::{Url, form_urlencoded};

/// A name that holds one of these is a secret's.
const SECRET_STEMS: [&str; 15] = [
    "token",
    "secret",
    "passw",
    "passphrase",
    "credential",
    "signature",
    "session",
    "licen",
    "bearer",
    "cookie",
    "authoriz",
    "apikey",
    "accesskey",
    "email",
    "expir",
];
/// So is a name with one of these as a word. They are too short to look for inside other words.
const SECRET_WORDS: [&str; 24] = [
    "key", "keys", "auth", "oauth", "pass", "pwd", "pw", "pin", "pat", "sig", "sid", "jwt", "otp",
    "code", "hmac", "nonce", "access", "ticket", "user", "username", "amz", "goog", "k", "t",
];
/// These choose a variant, so their values may be short codes.
const VARIANT_NAMES: [&str; 9] =
    ["style", "theme", "variant", "preset", "color", "version", "v", "ref", "name"];
/// How services begin their keys.
const KEY_PREFIXES: [&str; 7] = ["sk_", "sk-", "pk_", "ghp_", "glpat-", "npm_", "xox"];
const MAX_VALUE_BYTES: usize = 64;
/// The longest run of letters and digits that passes without reading as a word.
const MAX_CODE_BYTES: usize = 6;
const MAX_VARIANT_CODE_BYTES: usize = 12;
const MAX_WORD_BYTES: usize = 20;

/// One `name=value` of a query, as it was written.
#[derive(Clone)]
pub(crate) struct Parameter {
    written: String,
    pub name: String,
    pub secrecy: Secrecy,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Secrecy {
    Public,
    ByName,
    /// Only its value looks like a secret, so it may yet be what chooses the item.
    ByValue,
}

pub(crate) fn parameters(url: &Url) -> impl Iterator<Item = Parameter> {
    url.query().unwrap_or_default().split('&').filter_map(|written| {
        let (name, value) = form_urlencoded::parse(written.as_bytes()).next()?;
        let secrecy = secrecy(&name, &value);
        Some(Parameter { written: written.to_owned(), name: name.into_owned(), secrecy })
    })
}

pub(crate) fn secrets(url: &Url) -> impl Iterator<Item = Parameter> {
    parameters(url).filter(|parameter| parameter.secrecy != Secrecy::Public)
}

/// Without secrets or a fragment, and with its parameters in one order however they were typed.
pub(crate) fn public(url: &Url) -> Url {
    let mut kept: Vec<_> = parameters(url).filter(|it| it.secrecy == Secrecy::Public).collect();
    kept.sort_by(|left, right| left.name.cmp(&right.name));
    let mut public = url.clone();
    public.set_fragment(None);
    public.set_query(None);
    append(&mut public, &kept);
    public
}

/// Adds those of `more` whose names the URL lacks.
pub(crate) fn append(url: &mut Url, more: &[Parameter]) {
    let own: Vec<Parameter> = parameters(url).collect();
    let new = more.iter().filter(|it| own.iter().all(|other| other.name != it.name));
    let written: Vec<&str> = new.map(|parameter| parameter.written.as_str()).collect();
    if !written.is_empty() {
        let before = url.query().filter(|query| !query.is_empty());
        let query = before.into_iter().chain(written).collect::<Vec<_>>().join("&");
        url.set_query(Some(&query));
    }
}

fn secrecy(name: &str, value: &str) -> Secrecy {
    let words = words_of(name);
    let joined = words.concat();
    let is_secret_word = |word: &String| SECRET_WORDS.contains(&word.as_str());
    if SECRET_STEMS.iter().any(|stem| joined.contains(stem))
        || joined.ends_with("key")
        || words.iter().any(is_secret_word)
    {
        return Secrecy::ByName;
    }
    // A token may be the whole parameter, as in `?a81f3c9e`.
    if !is_plain(name, MAX_CODE_BYTES) {
        return Secrecy::ByName;
    }
    let is_variant = VARIANT_NAMES.contains(&joined.as_str());
    let max_code = if is_variant { MAX_VARIANT_CODE_BYTES } else { MAX_CODE_BYTES };
    if is_plain(value, max_code) { Secrecy::Public } else { Secrecy::ByValue }
}

/// In lower case: `X-Api-Key` and `xApiKey` are both `x`, `api` and `key`.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for character in name.chars() {
        if character.is_uppercase() && follows_lower_case {
            spaced.push(' ');
        }
        follows_lower_case = character.is_lowercase();
        spaced.push(if character.is_alphabetic() { character } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Whether it reads as a few words, numbers and at most one short code, as in `new-york-v4`, `1.2.0` or `#ff0080`.
fn is_plain(text: &str, max_code_bytes: usize) -> bool {
    let is_number = |part: &str| part.len() <= 3 && part.bytes().all(|it| it.is_ascii_digit());
    let parts = text.split(|it| " -_.,/#()%[]".contains(it));
    let mut codes = parts.filter(|part| !is_number(part) && !is_word(part));
    let is_short_code =
        |code: &str| code.len() <= max_code_bytes && code.chars().all(char::is_alphanumeric);
    let lower_case = text.to_lowercase();
    text.len() <= MAX_VALUE_BYTES
        && !KEY_PREFIXES.iter().any(|prefix| text.starts_with(prefix))
        && !SECRET_STEMS[..3].iter().any(|stem| lower_case.contains(stem))
        && codes.next().is_none_or(is_short_code)
        && codes.next().is_none()
}

/// Letters that can be spoken, in lower or camel case.
fn is_word(part: &str) -> bool {
    let has_random_case = part.as_bytes().windows(3).any(|letters| {
        letters[0].is_ascii_uppercase() && letters[1..].iter().any(u8::is_ascii_uppercase)
    });
    let lower_case = part.to_lowercase();
    let mut consonant_runs = lower_case.split(|it: char| !it.is_ascii() || "aeiouy".contains(it));
    part.len() <= MAX_WORD_BYTES
        && part.chars().all(char::is_alphabetic)
        && !has_random_case
        && consonant_runs.all(|run| run.len() <= 5)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn public_query(query: &str) -> String {
        let url = Url::parse(&format!("https://a.test/a.json?{query}")).unwrap();
        public(&url).query().unwrap_or_default().to_owned()
    }

    #[test]
    fn what_chooses_a_variant_stays() {
        for query in [
            "style=fancy",
            "style=new-york-v4",
            "author=ada&keyboard=true",
            "baseColor=neutral&iconLibrary=lucide&radius=0.625rem",
            "color=%23ff0080",
            "font=JetBrains+Mono",
            "id=42",
            "preset=a1Dg5eFl",
            "raw",
            "v=1.12.0-beta.3",
        ] {
            assert_eq!(public_query(query), query);
        }
    }

    #[test]
    fn what_may_be_a_secret_goes() {
        for query in [
            "token=a",
            "%74oken=a",
            "access_token=a&API_KEY=a&licenseKey=a&x-auth=a&privatekey=a",
            "X-Amz-Date=1&sig=a&email=a",
            "x=9f86d081884c7d65",
            "x=550e8400-e29b-41d4-a716-446655440000",
            "x=ABCD-EFGH-IJKL",
            "x=qWeRtYuIoP",
            "x=sk_live_abc",
            "x=my-secret",
            "x=ada@mail.test",
            "x=a;token=b",
            "style=eyJhbGciOiJIUzI1NiJ9.e30.abc",
            "9f86d081884c7d65",
        ] {
            assert_eq!(public_query(query), "", "{query}");
        }
    }

    #[test]
    fn the_order_of_parameters_makes_no_other_item() {
        assert_eq!(public_query("style=a&token=b&&base=c#top"), "base=c&style=a");
    }
}
