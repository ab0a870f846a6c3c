//! The address of a repository. It may come from a cloned project's settings, so only plain forms are taken.

use camino::Utf8Path;
use url::{Host, Url};
use wensity_base::paths;

use crate::Failure;

#[derive(Clone, PartialEq, Eq)]
pub struct Remote {
    /// For git alone: it may hold a password.
    pub(crate) address: String,
    shown: String,
    secrets: Vec<String>,
    pub(crate) is_local: bool,
}

impl Remote {
    /// A relative path starts from `directory`. The error says what is wrong, and never repeats `text`.
    pub fn parse(text: &str, directory: &Utf8Path) -> Result<Self, &'static str> {
        if text.is_empty() || text.starts_with('-') || text.contains(char::is_control) {
            return Err("it is neither a URL nor a path");
        }
        // As for git, a colon before the first slash makes it something other than a path.
        let is_path = |start: &str| start.contains('/') || Utf8Path::new(text).is_absolute();
        let Some((start, rest)) = text.split_once(':').filter(|(start, _)| !is_path(start)) else {
            let path = paths::join(directory, text).into_string();
            return Ok(Self { is_local: true, ..Self::plain(&path) });
        };
        if rest.starts_with(':') {
            return Err("it names a program for git to run");
        }
        if rest.starts_with("//") {
            return Self::from_url(&Url::parse(text).map_err(|_| "it is a malformed URL")?);
        }
        let is_ssh = start.split('@').all(is_plain_name) && !rest.starts_with('-');
        // `user:password@host/path` would pass for the host `user`.
        if !is_ssh || rest.contains('@') {
            return Err("it is neither a URL nor a path");
        }
        Ok(Self::plain(text))
    }

    fn plain(address: &str) -> Self {
        let address = address.to_owned();
        Self { shown: address.clone(), address, secrets: Vec::new(), is_local: false }
    }

    fn from_url(url: &Url) -> Result<Self, &'static str> {
        let is_loopback = match url.host() {
            Some(Host::Domain(name)) => name == "localhost" || name == "127.0.0.1",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        };
        let has_plain_host = !matches!(url.host(), Some(Host::Domain(it)) if !is_plain_name(it));
        match url.scheme() {
            "https" | "file" => {}
            "ssh"
                if has_plain_host
                    && (url.username().is_empty() || is_plain_name(url.username())) => {}
            "ssh" => return Err("it is a malformed URL"),
            "http" | "git" if is_loopback => {}
            _ => return Err("it is not HTTPS, SSH or a path"),
        }
        let mut shown = url.clone();
        let mut secrets = vec![url.password(), url.query()];
        let _ = shown.set_password(None);
        shown.set_query(None);
        shown.set_fragment(None);
        // Over HTTP a token is often given as the user's name.
        if url.scheme() != "ssh" {
            secrets.push(Some(url.username()));
            let _ = shown.set_username("");
        }
        let secrets = secrets.into_iter().flatten().filter(|secret| !secret.is_empty());
        Ok(Self {
            address: url.as_str().to_owned(),
            shown: shown.into(),
            secrets: secrets.map(str::to_owned).collect(),
            is_local: url.scheme() == "file",
        })
    }

    /// The address without its credentials.
    pub fn shown(&self) -> &str {
        &self.shown
    }

    /// Whether the address holds a password or a token.
    pub fn has_credentials(&self) -> bool {
        !self.secrets.is_empty()
    }

    pub(crate) fn without_secrets(&self, failure: Failure) -> Failure {
        let Failure::Failed(stderr) = failure else { return failure };
        let stderr = stderr.replace(&self.address, &self.shown);
        let hide = |text: String, secret: &String| text.replace(secret, "***");
        let stderr = self.secrets.iter().fold(stderr, hide);
        // git may spell a secret otherwise than it was given, as without its percent signs.
        let words = stderr.split(' ').map(|word| match (word.find("://"), word.rfind('@')) {
            (Some(scheme), Some(at)) if scheme < at => {
                [&word[..scheme + 3], &word[at + 1..]].concat()
            }
            _ => word.to_owned(),
        });
        Failure::Failed(words.collect::<Vec<_>>().join(" "))
    }
}

/// A host or a user that `ssh` cannot take for an option, nor a shell for anything but a word.
fn is_plain_name(name: &str) -> bool {
    name.starts_with(|it: char| it.is_ascii_alphanumeric())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || "-._".contains(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> Option<String> {
        Remote::parse(text, Utf8Path::new("/app")).ok().map(|remote| remote.shown)
    }

    #[test]
    fn plain_addresses_are_shown_without_credentials() {
        for (text, expected) in [
            ("https://me:secret@host.test/ui.git?token=x", "https://host.test/ui.git"),
            ("https://token@host.test/ui.git", "https://host.test/ui.git"),
            ("ssh://git@host.test/ui.git", "ssh://git@host.test/ui.git"),
            ("git@host.test:org/ui.git", "git@host.test:org/ui.git"),
            ("http://127.0.0.1:8/ui.git", "http://127.0.0.1:8/ui.git"),
            ("../ui", "/ui"),
            ("./ui::x", "/app/ui::x"),
        ] {
            assert_eq!(shown(text).as_deref(), Some(expected));
        }
    }

    #[test]
    fn options_programs_and_open_connections_are_refused() {
        for text in [
            "",
            "--upload-pack=x",
            "ext::sh -c x",
            "fd::3",
            "helper://host.test/ui",
            "ssh://-oProxyCommand=x/ui",
            "ssh://%2doProxyCommand=x/ui",
            "git@-oProxyCommand=x:ui",
            "host.test:-x",
            "me:secret@host.test/ui",
            "http://host.test/ui.git",
            "git://host.test/ui.git",
            "https://host.test/a\nb",
        ] {
            assert_eq!(shown(text), None, "{text}");
        }
    }

    #[test]
    fn a_failure_holds_no_credential() {
        let remote = Remote::parse("https://t%6Fken@host.test/ui", Utf8Path::new("/")).unwrap();
        let said = "fatal: could not read Password for 'https://token@host.test': no".to_owned();
        let failure = remote.without_secrets(Failure::Failed(said));
        assert_eq!(failure.to_string(), "could not read Password for 'https://host.test': no");
    }
}
