//! Tokens and grants. An agent can ask how things stand, and change nothing.

use std::sync::Arc;

use wensity_base::{Code, Error, Result};
use wensity_proto::v1::{
    AuthStatus, AuthStatusRequest, Login, LoginRequest, Logout, LogoutRequest, Trust, TrustRequest,
};
use wensity_registry::{Authentication, STARTER, Session, WENSITY, check_namespace};

use crate::call::Call;
use crate::scope::CallScope;

pub(super) async fn status(call: Arc<Call>, request: AuthStatusRequest) -> Result<AuthStatus> {
    let registry = request.registry.unwrap_or_else(|| WENSITY.to_owned());
    check_namespace(&registry)?;
    let authentication = CallScope::of(&call).await?.registries.authentication(&registry).await?;
    let authenticated = authentication.is_accepted();
    let Authentication { origin, source, problem } = authentication;
    let message = match (source, &problem) {
        (Some(source), None) => {
            format!("{registry} at {origin} accepts this machine's token (from {source})")
        }
        (None, None) => format!("{registry} needs no account"),
        (None, Some(_)) => {
            format!("Not logged in to {registry} at {origin}; free items need no account")
        }
        (Some(_), Some(problem)) => problem.to_string(),
    };
    let hints = problem.as_ref().map(|problem| problem.hints.clone()).unwrap_or_default();
    Ok(AuthStatus {
        registry,
        origin,
        authenticated,
        source: source.map(str::to_owned),
        message,
        problem: problem.map(|it| it.code.to_string()),
        hints,
    })
}

pub(super) async fn login(call: Arc<Call>, request: LoginRequest) -> Result<Login> {
    let (session, registry) = for_a_person(&call, request.registry).await?;
    call.progress("Checking the token");
    let (origin, file, warnings) = session.login(&registry, request.token.trim()).await?;
    Ok(Login { registry, origin, credentials_file: file.into(), warnings })
}

pub(super) async fn logout(call: Arc<Call>, request: LogoutRequest) -> Result<Logout> {
    let (session, registry) = for_a_person(&call, request.registry).await?;
    let (origin, removed) = session.logout(&registry).await?;
    Ok(Logout { registry, origin, removed })
}

pub(super) async fn trust(call: Arc<Call>, request: TrustRequest) -> Result<Trust> {
    let (session, registry) = for_a_person(&call, Some(request.registry)).await?;
    let (origin, variables) = session.trust(&registry).await?;
    Ok(Trust { registry, origin, variables })
}

async fn for_a_person(call: &Call, registry: Option<String>) -> Result<(Session, String)> {
    if !call.permissions().may_change_credentials {
        return Err(Error::new(Code::InvalidInput, "only a person can change credentials")
            .hint("run it in a terminal"));
    }
    let registry = registry.unwrap_or_else(|| WENSITY.to_owned());
    check_namespace(&registry)?;
    if registry == STARTER {
        return Err(Error::new(
            Code::InvalidInput,
            "@starter is built in, and needs no credentials",
        )
        .hint("name a remote registry"));
    }
    Ok((CallScope::of(call).await?.registries, registry))
}
