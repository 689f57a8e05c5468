//! Runs the real binary with a world's settings.

use std::{
    path::Path,
    process::{ExitStatus, Stdio},
};

use spile::settings;
use tokio::{
    io::{AsyncBufReadExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
    time::timeout,
};

use super::{PATIENCE, Platform, World};

/// The whole path of a file in the repository.
pub fn repository(path: &str) -> String {
    format!("{}/../{path}", env!("CARGO_MANIFEST_DIR"))
}

/// A command that has ended.
#[derive(Debug)]
pub struct Ended {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Ended {
    pub async fn of(command: &mut Command) -> Ended {
        let output = timeout(PATIENCE, command.kill_on_drop(true).output()).await;
        let output = output.unwrap_or_else(|_| panic!("{command:?} does not end")).unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ended { status: output.status, stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn printed(self) -> String {
        assert!(self.status.success(), "{self:?}");
        self.stdout
    }

    #[track_caller]
    pub fn failed_saying(self, words: &str) {
        assert!(self.status.code().is_some_and(|code| code != 0), "{self:?}");
        assert!(self.stderr.contains(words) && !self.stderr.contains("panicked"), "expected {words:?} in {self:?}");
    }
}

/// A child process that says what it does on standard output. Dropping this kills it.
pub struct Process {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Process {
    pub fn spawn(command: &mut Command) -> Self {
        let spawned = command.stdin(Stdio::null()).stdout(Stdio::piped()).kill_on_drop(true).spawn();
        let mut child = spawned.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}. Run scripts/test."));
        Process { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    pub async fn line(&mut self) -> String {
        timeout(PATIENCE, self.lines.next_line()).await.unwrap().unwrap().expect("the process has ended")
    }

    /// `name` is `TERM` or the like.
    pub async fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.child.id().unwrap());
        assert!(Command::new("sh").args(["-c", &kill]).status().await.unwrap().success());
    }

    pub async fn ended(mut self) -> ExitStatus {
        timeout(PATIENCE, self.child.wait()).await.unwrap().unwrap()
    }
}

impl World {
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spile"));
        let given = settings::ALL.iter().filter_map(|setting| Some((setting.name, self.settings.given(setting)?)));
        command.args(arguments).current_dir(&self.folder).env_clear().env("SPILE_LOG", "error").envs(given);
        command
    }

    /// A program that is not Spile, in the test's folder, with the Python packages of `scripts/requirements.txt`.
    pub fn program(&self, words: &[&str]) -> Command {
        let spile = Path::new(env!("CARGO_BIN_EXE_spile")).with_file_name("");
        let path =
            format!("{}:{}:{}", spile.display(), repository("target/python/bin"), std::env::var("PATH").unwrap());
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(&self.folder).env("PATH", path).env("no_proxy", "*");
        command
            .envs(settings::ALL.iter().map(|setting| (setting.name, self.settings.given(setting).unwrap_or_default())));
        command
    }

    pub fn origin(&self) -> String {
        format!("http://{}", self.front.lock().unwrap())
    }

    /// Runs `spile` to its end.
    pub async fn spile(&self, arguments: &[&str]) -> Ended {
        Ended::of(&mut self.command(arguments)).await
    }

    /// Runs `spile serve`, on the real clock. The test's keys follow it to its port.
    pub async fn serve(&self) -> Process {
        self.serve_by(&mut self.command(&["serve"])).await
    }

    pub async fn serve_by(&self, command: &mut Command) -> Process {
        let mut process = Process::spawn(command);
        let listening = process.line().await;
        *self.front.lock() = Some(listening.rsplit_once("http://").unwrap().1.parse().unwrap());
        process
    }

    pub async fn platform_key_from_command(&self) -> Platform {
        self.platform(self.spile(&["platform-key", "create"]).await.printed().trim_end())
    }
}
