use wensity_proto::v1::{ComponentsRequest, InspectRequest};

use crate::condense;
use crate::tool::{About, Effect, KB, Tool};

pub(super) fn inspect() -> Tool {
    Tool::forwarding::<InspectRequest>(About {
        name: "wensity_inspect_project",
        title: "Inspect the project",
        description: "The project's root, framework, language, package manager, aliases, Tailwind setup, registries and installed items. Offline; returns no file contents.",
        required: &[],
        cap: 32 * KB,
        effect: Effect::ReadsProject,
    })
}

pub(super) fn status() -> Tool {
    Tool::forwarding::<ComponentsRequest>(About {
        name: "wensity_status",
        title: "Read the components' state",
        description: "Each component as clean, edited, behind, conflicted, missing or untracked, with what the person and the registry changed, and what keeps the project from building or looking right.",
        required: &[],
        cap: 64 * KB,
        effect: Effect::ReadsProject,
    })
    .condensed(&condense::STATUS)
}
