//! What an unknown name may have meant, where its own registry has nothing spelt like it.

use wensity_base::{Code, Result};
use wensity_proto::v1::SearchRequest;
use wensity_registry::{Address, SHADCN};

use super::own::PROJECT;
use super::search;
use crate::call::Call;
use crate::scope::CallScope;

const MAX_SUGGESTIONS: usize = 5;
const RESULTS_A_NAME: u32 = 2;

/// Runs `work`. Names that it does not know are searched for, as needs, in all registries.
pub(crate) async fn suggesting<T>(call: &Call, work: impl Future<Output = Result<T>>) -> Result<T> {
    let mut error = match work.await {
        Err(error) if error.code == Code::UnknownItem => error,
        result => return result,
    };
    // The suggestions that the error came with are for the first unknown name.
    let mut suggestions = std::mem::take(&mut error.suggestions);
    let served = usize::from(!suggestions.is_empty());
    error.hints.drain(..served);
    for id in error.invalid_components.iter().skip(served).take(MAX_SUGGESTIONS) {
        let Some((_, name)) = id.strip_prefix('@').and_then(|id| id.split_once('/')) else {
            continue;
        };
        let request = SearchRequest {
            query: Some(name.to_owned()),
            limit: Some(RESULTS_A_NAME),
            ..SearchRequest::default()
        };
        for hit in search::find(call, request).await.into_iter().flat_map(|found| found.results) {
            if hit.id != *id && !hit.id.starts_with(PROJECT) && !suggestions.contains(&hit.id) {
                suggestions.push(hit.id);
            }
        }
    }
    let mut best = Vec::new();
    for id in error.invalid_components.iter().take(MAX_SUGGESTIONS) {
        best.extend(of_shadcn(call, id).await);
    }
    if !best.is_empty() && best.len() == error.invalid_components.len() {
        error.hints.clear();
    }
    suggestions.retain(|id| !best.contains(id));
    let hinted = best.len().max(error.invalid_components.len()).max(1);
    best.extend(suggestions);
    best.truncate(MAX_SUGGESTIONS);
    // The hint has one guess for each unknown name. A program gets them all.
    let mut error = error.suggesting(best.iter().take(hinted).cloned().collect());
    error.suggestions = best;
    Err(error)
}

/// shadcn's item of the same name as `id`, which the default registry lacks. Most bare names are meant for it.
async fn of_shadcn(call: &Call, id: &str) -> Option<String> {
    let session = CallScope::of(call).await.ok()?.registries;
    let (namespace, name) = id.split_once('/')?;
    let is_bare = namespace == session.config.default_registry && namespace != SHADCN;
    let address = Some(Address::named(SHADCN, name)).filter(|_| is_bare)?;
    session.item(&address).await.ok().map(|_| session.id(&address))
}
