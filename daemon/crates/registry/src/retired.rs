//! The items that shadcn's newer styles have dropped or emptied, and what took the place of each.

use wensity_base::{Code, Error};

use crate::{Address, SHADCN};

const SUCCESSORS: [(&str, &str); 4] =
    [("toast", "sonner"), ("toaster", "sonner"), ("use-toast", "sonner"), ("form", "field")];

/// The item of shadcn's that replaces the one called `name`, in a style that lacks it.
pub fn successor(name: &str) -> Option<&'static str> {
    SUCCESSORS.iter().find(|(retired, _)| *retired == name).map(|(_, successor)| *successor)
}

/// The error for `address` in a style that lacks it, if it has a successor.
pub(crate) fn error(address: &Address) -> Option<Error> {
    let Address::Named { namespace, name } = address else { return None };
    let successor = successor(name).filter(|_| namespace == SHADCN)?;
    let message =
        format!("this style of {SHADCN} no longer has `{name}`; `{successor}` replaces it");
    let mut error = Error::new(Code::UnknownItem, message)
        .hint(format!("run `wensity add {SHADCN}/{successor}`"))
        .detail("successor", successor);
    error.suggestions = vec![format!("{SHADCN}/{successor}")];
    Some(error)
}
