//! `.env` files, as the `dotenv` package reads them. Nothing is expanded.

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// Each key with its value, in order. A quoted value may take several lines.
pub fn entries(text: &str) -> Vec<(String, String)> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mut entries = Vec::new();
    let mut rest = text.as_str();
    while !rest.is_empty() {
        let line = rest.split('\n').next().unwrap_or_default();
        let mut length = line.len();
        if let Some((key, after)) = line.split_once('=').filter(|(key, _)| !key.contains('#')) {
            let start = line.len() - after.trim_start().len();
            let value = match quoted(&rest[start..]) {
                Some((value, taken)) => {
                    length = start + taken;
                    value
                }
                None => after.split('#').next().unwrap_or_default().trim().to_owned(),
            };
            let key = key.trim();
            let exported = key.strip_prefix("export").filter(|it| it.starts_with([' ', '\t']));
            entries.push((exported.unwrap_or(key).trim().to_owned(), value));
        }
        rest = rest[length..].split_once('\n').map_or("", |(_, next)| next);
    }
    entries
}

/// The value that `text` starts with, and its length with the quotes. Only a comment may follow on its line.
fn quoted(text: &str) -> Option<(String, usize)> {
    let quote = text.chars().next().filter(|first| QUOTES.contains(first))?;
    let mut ends = text.match_indices(quote).skip(1).map(|(end, _)| end);
    let end = ends.find(|end| !text[..*end].ends_with('\\'))?;
    let after = text[end + 1..].split('\n').next().unwrap_or_default().trim();
    let value = match &text[1..end] {
        value if quote == '"' => value.replace("\\n", "\n").replace("\\r", "\r"),
        value => value.to_owned(),
    };
    (after.is_empty() || after.starts_with('#')).then_some((value, end + 1))
}

/// `value` on one line, in the quotes under which it is read back as it is.
pub fn written(value: &str) -> String {
    let is_special = |it: char| it.is_whitespace() || it.is_control() || "#\"'`\\".contains(it);
    if !value.contains(is_special) {
        return value.to_owned();
    }
    // The format has no escape for a quote, so another kind is chosen where one will do.
    let needs_other = value.contains(['"', '\\']) && !value.contains(char::is_control);
    let other = QUOTES[1..].iter().find(|quote| !value.contains(**quote) && !value.ends_with('\\'));
    match other.filter(|_| needs_other) {
        Some(quote) => format!("{quote}{value}{quote}"),
        None => serde_json::Value::from(value).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_quotes_and_lines() {
        let text = "\u{feff}# A=0\r\nA=1 # one\r\nexport B = \"2 # two\" # c\nC='x\nD=y'\nE=\nF=\"a\\nb\"\nG=\"open\nH=#none";
        let expected = [
            ("A", "1"),
            ("B", "2 # two"),
            ("C", "x\nD=y"),
            ("E", ""),
            ("F", "a\nb"),
            ("G", "\"open"),
            ("H", ""),
        ];
        assert_eq!(entries(text), expected.map(|(key, value)| (key.to_owned(), value.to_owned())));
    }

    #[test]
    fn a_written_value_is_read_back() {
        for value in ["", "a", "a b", "#a", "{\"a\": 1}", "it's \"a\"", "a\nb", "C:\\new"] {
            assert_eq!(entries(&format!("A={}\n", written(value)))[0].1, value);
        }
    }
}
