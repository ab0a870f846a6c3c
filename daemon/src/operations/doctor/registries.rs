use futures_util::future::{join, join_all};
use wensity_base::Code;
use wensity_proto::v1::CheckLevel::{Fail, Warn};
use wensity_registry::{Freshness, WENSITY};

use super::Findings;
use crate::call::Call;
use crate::scope::CallScope;

/// A registry that is out of reach only warns: the others, and all that is installed, still work.
pub(super) async fn check(call: &Call, findings: &mut Findings) {
    // A project that cannot be read has been reported.
    let Ok(scope) = CallScope::of(call).await else { return };
    let damage = scope.registries.check_own_files();
    for error in &damage {
        findings.error("credentials", Fail, error);
    }
    call.progress("Asking the registries");
    let session = &scope.registries;
    let namespaces = scope.searched_registries();
    let ask = |namespace| {
        join(session.index(namespace, Freshness::Refresh), session.authentication(namespace))
    };
    let answers = join_all(namespaces.iter().map(|namespace| ask(namespace.as_str()))).await;
    for (namespace, (index, authentication)) in namespaces.iter().zip(answers) {
        let id = format!("registry:{namespace}");
        match &index {
            Ok(index) => findings.pass(&id, format!("items listed: {}", index.entries.len())),
            Err(error) => findings.error(&id, Warn, error),
        }
        let id = format!("credentials:{namespace}");
        match authentication.map(|it| (it.source, it.problem)) {
            Ok((Some(source), None)) => findings.pass(&id, format!("accepted (from {source})")),
            Ok((Some(_), Some(problem))) => {
                let is_refused = matches!(
                    problem.code,
                    Code::AuthInvalid | Code::AuthRevoked | Code::AuthUserMissing
                );
                findings.error(&id, if is_refused { Fail } else { Warn }, &problem);
            }
            Ok((None, _)) if namespace == WENSITY => {
                findings.pass(&id, "not logged in; free items need no account")
            }
            Err(error) if damage.iter().any(|known| known.message == error.message) => {}
            Err(error) if index.is_ok() => findings.error(&id, Fail, &error),
            _ => {}
        }
    }
}
