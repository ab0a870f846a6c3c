//! Reaching the browser hub. There is one for each user, and it may run in another version's daemon.

use std::path::Path;

use super::exchange::{self, Ending};
use super::shared::Unreachable;
use super::{Client, Unattended, before_deadline, lost_daemon, output, shared, without_view};
use crate::Operation;
use crate::v1::{Failure, HubStartRequest, HubStatus};

impl Client {
    /// Asks the daemon that runs the hub, or with none, this client's own.
    pub async fn call_hub<O: Operation + Clone>(
        &self,
        directory: &Path,
        operation: O,
    ) -> Result<O::Output, Failure> {
        if let Some(answer) = self.call_running_hub(directory, operation.clone()).await? {
            return Ok(answer);
        }
        match self.call(directory, operation.clone(), &mut Unattended).await {
            // Another version's daemon may have started the hub just now.
            Err(failure) if failure.code() == "port_unavailable" => {
                self.call_running_hub(directory, operation).await?.ok_or(failure)
            }
            answer => answer,
        }
    }

    /// Starts a hub that outlives this process, which one in a private daemon would not.
    pub async fn start_shared_hub(&self) -> Result<HubStatus, Failure> {
        if let Some(status) = self.call_running_hub(Path::new("/"), HubStartRequest {}).await? {
            return Ok(status);
        }
        self.start_shared().await?;
        self.call_running(HubStartRequest {}).await?.ok_or_else(lost_daemon)
    }

    /// `None` when no hub is running, or a sandbox hides its socket.
    pub async fn call_running_hub<O: Operation>(
        &self,
        directory: &Path,
        operation: O,
    ) -> Result<Option<O::Output>, Failure> {
        let stream = match before_deadline(shared::open_hub()).await? {
            Ok(Some(stream)) => stream,
            Err(suspended @ Unreachable::Suspended { .. }) => return Err(suspended.into()),
            Ok(None) | Err(_) => return Ok(None),
        };
        let request = without_view(self.request(directory, operation.into_operation(), false)?);
        match exchange::run(stream, request, &mut Unattended).await {
            Ending::Replied(outcome) => output::<O>(*outcome).map(Some),
            Ending::OutOfReach | Ending::Lost => {
                Err(Failure::internal("the hub stopped before it answered").hint("try again"))
            }
        }
    }
}
