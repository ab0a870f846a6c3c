//! Gives freed memory back to the system. glibc keeps it for reuse, so without this one large stylesheet would
//! leave the daemon at its peak size until it exits.

use std::convert::Infallible;
use std::time::Duration;

use crate::state::Daemon;

/// Lets a burst of calls reuse what the first one freed.
const DELAY: Duration = Duration::from_secs(2);

pub(super) async fn give_back_after_calls(daemon: &Daemon) -> Infallible {
    loop {
        daemon.call_ended.notified().await;
        tokio::time::sleep(DELAY).await;
        wensity_platform::glibc::trim();
    }
}
