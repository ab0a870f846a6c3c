//! Outside any project, docs are written for a new one with the usual `@/` alias.

use wensity_project::{Location, Memory};

use crate::call::Call;
use crate::scope::{CallScope, Reader};

const ROOT: &str = "/app";
const FILES: [(&str, &str); 2] = [
    ("/app/package.json", r#"{ "dependencies": { "react": "19", "tailwindcss": "4" } }"#),
    ("/app/tsconfig.json", r#"{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }"#),
];

pub(super) fn reader(call: &Call, scope: &CallScope) -> Reader {
    scope.reader.clone().unwrap_or_else(|| {
        Reader::at(call, Location::at(ROOT.into())).over(Memory::from_iter(FILES))
    })
}
