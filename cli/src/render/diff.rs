use super::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, words};

/// Colours a unified diff of one file, and marks the changed words of its long lines.
pub(crate) fn diff(page: &mut Page, unified: &str) {
    let mut lines = unified.lines().peekable();
    while let Some(header) = lines.next_if(|line| !line.starts_with("@@")) {
        page.styled(BOLD, header).end_verbatim();
    }
    while lines.peek().is_some() {
        if let Some(line) = lines.next_if(|line| !line.starts_with(['-', '+'])) {
            page.styled(if line.starts_with('@') { CYAN } else { PLAIN }, line).end_verbatim();
            continue;
        }
        let [removed, added] = ['-', '+'].map(|sign| {
            let block = std::iter::from_fn(|| lines.next_if(|line| line.starts_with(sign)));
            Vec::from_iter(block.map(|line| &line[1..]))
        });
        let [removed, added] = words::compare(&removed, &added);
        for (sign, style, block) in [("-", RED, removed), ("+", GREEN, added)] {
            block.iter().for_each(|line| line.draw(page.styled(style, sign), style).end_verbatim());
        }
    }
}

/// A file's changes in short, as in `Checkbox: -rounded-[4px] +rounded-lg`.
pub(crate) fn diff_summary(page: &mut Page, indent: &str, summary: &[String]) {
    for line in summary {
        let Some((name, changes)) = line.split_once(": ") else {
            page.text(indent).styled(DIM, line).end();
            continue;
        };
        page.text(indent).text(name).text(":");
        for word in changes.split(' ') {
            let style = match word.as_bytes().first() {
                Some(b'-') => RED,
                Some(b'+') => GREEN,
                _ => PLAIN,
            };
            page.text(" ").styled(style, word);
        }
        page.end();
    }
}
