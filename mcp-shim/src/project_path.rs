//! Which project a tool call means.

use std::path::PathBuf;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::service::RequestContext;
use wensity_proto::env;

/// Some hosts announce roots and never answer for them.
const ROOTS_WAIT: Duration = Duration::from_secs(1);
const MANIFESTS: [&str; 3] = ["package.json", "deno.json", "deno.jsonc"];

/// The daemon refuses `/` and the home directory, whichever of these names them.
pub(crate) async fn choose(
    argument: Option<String>,
    context: &RequestContext<RoleServer>,
) -> PathBuf {
    let working_directory = || env::current_dir().unwrap_or_else(|_| "/".into());
    let argument = PathBuf::from(argument.unwrap_or_default());
    if argument.is_absolute() {
        return argument;
    }
    let base = match env::get(env::MCP_PROJECT_PATH) {
        Some(path) => working_directory().join(path),
        None => client_root(context).await.unwrap_or_else(|| hosts_folder(working_directory())),
    };
    base.join(argument).components().collect()
}

/// For a host that names no roots, as none does from MCP 2026-07-28 on.
fn hosts_folder(working_directory: PathBuf) -> PathBuf {
    let open = env::get(env::CLAUDE_PROJECT_DIR).map_or(working_directory, PathBuf::from);
    // A stray `package.json` in the home folder does not make everything below it a project.
    let home = std::env::home_dir();
    let mut folders = open.ancestors().take_while(|folder| Some(*folder) != home.as_deref());
    let is_in_project = folders.any(|folder| MANIFESTS.iter().any(|it| folder.join(it).is_file()));
    env::get(env::MCP_FALLBACK_PROJECT).filter(|_| !is_in_project).map_or(open, PathBuf::from)
}

#[expect(deprecated, reason = "hosts on older protocol versions still name the workspace this way")]
async fn client_root(context: &RequestContext<RoleServer>) -> Option<PathBuf> {
    context.client_capabilities()?.roots?;
    let roots = tokio::time::timeout(ROOTS_WAIT, context.peer.list_roots()).await.ok()?.ok()?.roots;
    let paths: Vec<PathBuf> = roots
        .iter()
        .filter_map(|root| url::Url::parse(&root.uri).ok()?.to_file_path().ok())
        .collect();
    paths.iter().find(|path| path.join("package.json").exists()).or(paths.first()).cloned()
}
