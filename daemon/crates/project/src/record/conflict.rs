/// Our version and theirs of a file in which git has left conflict markers; `None` if it has none.
pub(super) fn sides(text: &str) -> Option<[String; 2]> {
    if !text.contains("<<<<<<<") {
        return None;
    }
    let mut sides = [String::new(), String::new()];
    let mut is_in = [true, true];
    let mut has_markers = false;
    for line in text.split_inclusive('\n') {
        is_in = match line.trim_start_matches('\u{feff}').get(..7) {
            Some("<<<<<<<") => [true, false],
            Some("|||||||") => [false, false],
            Some("=======") => [false, true],
            Some(">>>>>>>") => [true, true],
            _ => {
                // A line of the other side leaves a blank one, so that errors have the file's line numbers.
                sides
                    .iter_mut()
                    .zip(is_in)
                    .for_each(|(side, is_in)| side.push_str(if is_in { line } else { "\n" }));
                continue;
            }
        };
        has_markers = true;
        sides.iter_mut().for_each(|side| side.push('\n'));
    }
    has_markers.then_some(sides)
}
