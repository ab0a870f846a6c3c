//! A registry's git repository, which a test commits to and may serve over loopback.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::server::Seen;
use super::{Reply, Run, Server, World};

pub(crate) struct Repository<'a> {
    world: &'a World,
    pub path: PathBuf,
}

impl<'a> Repository<'a> {
    /// `folder` starts from the world's root.
    pub(crate) fn init(world: &'a World, folder: &str) -> Self {
        let repository = Self { world, path: world.root.join(folder) };
        std::fs::create_dir_all(&repository.path).unwrap();
        repository.git(&["init", "-q", "--initial-branch=main"]);
        repository
    }

    #[track_caller]
    pub(crate) fn git(&self, arguments: &[&str]) -> String {
        Run::of(self.command().args(arguments)).exits(0).stdout.trim().to_owned()
    }

    fn command(&self) -> Command {
        let mut git = self.world.program("git");
        git.current_dir(&self.path).args([
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@localhost",
        ]);
        git
    }

    /// Writes `files`, and commits everything at noon of `date`.
    pub(crate) fn commit(&self, date: &str, files: &[(&str, &str)]) {
        for (path, text) in files {
            self.world.write(self.path.join(path), text);
        }
        self.git(&["add", "-A"]);
        let mut commit = self.command();
        commit.env("GIT_COMMITTER_DATE", format!("{date}T12:00:00Z"));
        Run::of(commit.args(["commit", "-q", "--allow-empty", "-m", "change"])).exits(0);
    }

    /// Serves it with `git http-backend`, and gives its URL.
    pub(crate) fn serve(&self, server: &Server) -> String {
        self.serve_to(server, None)
    }

    /// As `serve`, but only to a request with this `Authorization` header.
    pub(crate) fn serve_to(&self, server: &Server, authorization: Option<&'static str>) -> String {
        for route in ["/info/refs", "/git-upload-pack"] {
            let path = self.path.clone();
            server.route(&format!("/ui.git{route}"), move |seen| {
                let sent = seen.headers.get("authorization").map(String::as_str);
                match authorization.is_none_or(|wanted| sent == Some(wanted)) {
                    true => http_backend(&path, route, seen),
                    false => Reply::new(401, "").header("www-authenticate", "Basic realm=\"git\""),
                }
            });
        }
        format!("{}/ui.git", server.origin)
    }
}

fn http_backend(repository: &Path, route: &str, seen: &Seen) -> Reply {
    let header = |name: &str| seen.headers.get(name).cloned().unwrap_or_default();
    let query = seen.path.split_once('?').map(|(_, query)| query);
    let mut backend = Command::new("git");
    backend.arg("http-backend").env_clear().envs([
        ("PATH", "/usr/bin:/bin"),
        ("GIT_HTTP_EXPORT_ALL", "1"),
        ("GIT_PROJECT_ROOT", repository.to_str().unwrap()),
        ("PATH_INFO", &format!("/.git{route}")),
        ("REQUEST_METHOD", if query.is_some() { "GET" } else { "POST" }),
        ("QUERY_STRING", query.unwrap_or_default()),
        ("CONTENT_TYPE", &header("content-type")),
        ("HTTP_CONTENT_ENCODING", &header("content-encoding")),
        ("GIT_PROTOCOL", &header("git-protocol")),
    ]);
    let mut child = backend.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(&seen.body).unwrap();
    let output = child.wait_with_output().unwrap().stdout;
    let end = output.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap();
    let headers = String::from_utf8_lossy(&output[..end]);
    let kind = headers.lines().find_map(|line| line.strip_prefix("Content-Type: ")).unwrap();
    Reply::new(200, &output[end + 4..]).header("content-type", kind)
}
