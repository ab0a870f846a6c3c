//! What a caller may do. Every difference between a person and an agent is a row of this table.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Permissions {
    /// Be asked a question, where there is a terminal.
    pub may_answer_questions: bool,
    /// Install what runs by itself, as `--allow-unsafe` does.
    pub may_accept_hazards: bool,
    /// Remove an item that is edited or in use, as `--force` does.
    pub may_force: bool,
    /// Be shown an item's source, as a diff does.
    pub may_see_source: bool,
    /// Log in, log out, and grant variables to a registry.
    pub may_change_credentials: bool,
    pub may_configure_agents: bool,
    /// Write, check and build a registry, and add one to the project's settings.
    pub may_manage_registries: bool,
    /// Have an item fetched by its URL or its path, from outside the configured registries.
    pub may_fetch_any_address: bool,
    /// Have an unknown namespace looked up in shadcn's directory.
    pub may_discover_registries: bool,
    /// Take `/` or the home directory for a project. An agent's host starts it there for want of anything better.
    pub may_work_in_home: bool,
    /// Change a workspace's root when only its one app has registries. Otherwise that app is the project.
    pub may_work_at_bare_root: bool,
    /// Try an origin that keeps failing. A person who has just mended their network should not have to wait.
    pub may_retry_failing_origin: bool,
    /// Be told what was learnt of an item minutes ago. A person may be editing the registry.
    pub may_get_cached_item_details: bool,
    /// Run a plan of a private daemon's. The CLI's private daemon ends with the call that made the plan.
    pub may_run_private_plans: bool,
    /// For an agent, more than fit in a tool's result.
    pub max_search_results: u32,
}

impl Permissions {
    /// Someone at the command line, or their script.
    pub const PERSON: Self = Self {
        may_answer_questions: true,
        may_accept_hazards: true,
        may_force: true,
        may_see_source: true,
        may_change_credentials: true,
        may_configure_agents: true,
        may_manage_registries: true,
        may_fetch_any_address: true,
        may_discover_registries: true,
        may_work_in_home: true,
        may_work_at_bare_root: true,
        may_retry_failing_origin: true,
        may_get_cached_item_details: false,
        may_run_private_plans: false,
        max_search_results: u32::MAX,
    };

    /// A caller of the MCP tools.
    pub const AGENT: Self = Self {
        may_answer_questions: false,
        may_accept_hazards: false,
        may_force: false,
        may_see_source: false,
        may_change_credentials: false,
        may_configure_agents: false,
        may_manage_registries: false,
        may_fetch_any_address: false,
        may_discover_registries: false,
        may_work_in_home: false,
        may_work_at_bare_root: false,
        may_retry_failing_origin: false,
        may_get_cached_item_details: true,
        may_run_private_plans: true,
        max_search_results: 600,
    };
}
