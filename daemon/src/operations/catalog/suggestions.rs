//! What an unknown name may have meant, where its own registry has nothing spelt like it.

use wensity_base::{Code, Result};
use wensity_proto::v1::SearchRequest;

use super::search;
use crate::call::Call;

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
            if hit.id != *id && !suggestions.contains(&hit.id) {
                suggestions.push(hit.id);
            }
        }
    }
    suggestions.truncate(MAX_SUGGESTIONS);
    Err(error.suggesting(suggestions))
}
