//! Keeps text from a registry or a page from posing as part of the conversation.

use std::fmt::Write;

const ROLES: [&str; 8] =
    ["system", "assistant", "user", "human", "developer", "tool", "function", "instructions"];

/// Breaks chat-role tags and code fences, and spells out invisible characters. `json` stays valid JSON,
/// and its escapes keep any text from starting a line of its own.
pub(crate) fn defuse(json: &str) -> String {
    let mut defused = String::with_capacity(json.len());
    for (offset, character) in json.char_indices() {
        let rest = &json[offset + character.len_utf8()..];
        match character {
            '<' if opens_chat_tag(rest) && !is_user_icon(rest) => defused.push('‹'),
            '[' if rest.trim_start_matches('/').starts_with("INST]") => defused.push('⟦'),
            '`' if rest.starts_with("``") || defused.ends_with('ˋ') => defused.push('ˋ'),
            '~' if rest.starts_with("~~") => defused.push('˜'),
            _ if is_invisible(character) => {
                let _ = write!(defused, "(U+{:04X})", u32::from(character));
            }
            _ => defused.push(character),
        }
    }
    defused
}

fn opens_chat_tag(after_bracket: &str) -> bool {
    let tag = after_bracket.trim_start_matches(['/', ' ']);
    let end = tag.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(tag.len());
    // Only the first word counts, so `<system-reminder>` and `<tool_call>` match, and `<Tooltip>` does not.
    let word = &tag[..end];
    tag.starts_with(['|', '｜'])
        || ["SYS>", "start_of_turn", "end_of_turn"].iter().any(|marker| tag.starts_with(marker))
        || ROLES.iter().any(|role| word.eq_ignore_ascii_case(role))
}

/// `<User />` is in many examples, which have to compile, and a tag that closes itself opens no turn.
fn is_user_icon(after_bracket: &str) -> bool {
    let Some(rest) = after_bracket.strip_prefix("User ") else { return false };
    rest.find(['<', '>']).is_some_and(|end| rest[..=end].ends_with("/>"))
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
}

#[cfg(test)]
mod tests {
    use super::defuse;

    #[test]
    fn breaks_what_poses_as_conversation() {
        assert_eq!(defuse("<system>x</ System >"), "‹system>x‹/ System >");
        assert_eq!(
            defuse("<|im_start|> [INST] <<SYS>> <tool_call>"),
            "‹|im_start|> ⟦INST] <‹SYS>> ‹tool_call>"
        );
        assert_eq!(defuse("<User >x<a />"), "‹User >x<a />");
        assert_eq!(defuse("````sh ~~~"), "ˋˋˋˋsh ˜~~");
        assert_eq!(defuse("a\u{e0041}b"), "a(U+E0041)b");
    }

    #[test]
    fn leaves_ordinary_code_alone() {
        let code = "<Tooltip><UserCard a={`b`} /><User /></Tooltip> ~/x [a]";
        assert_eq!(defuse(code), code);
    }
}
