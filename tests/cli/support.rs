use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const MANIFEST: (&str, &str) = (
    "Cargo.toml",
    "[package]\nname = \"a\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
);
pub const GIVES_ONE: &str = "def f():\n    return 1\n";
pub const GIVES_TWO: &str = "def f():\n    return 2\n";
pub const WANTS_TWO: &str = "from a import f\ndef test_f():\n    assert f() == 2\n";
pub const DRIVEN: &str = "driven: 2 hunk killed assertion";

/// A virtual environment that holds `tests/requirements.txt`, made on first use.
static VENV: LazyLock<PathBuf> = LazyLock::new(|| {
    let venv = Path::new(env!("CARGO_TARGET_TMPDIR")).join("venv");
    let (wanted, installed) = (
        Path::new(ROOT).join("tests/requirements.txt"),
        venv.join("requirements.txt"),
    );
    let lock = fs::File::create(venv.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    if fs::read(&installed).ok() != fs::read(&wanted).ok() {
        assert!(
            Command::new("python3")
                .args(["-m", "venv", "--clear"])
                .arg(&venv)
                .status()
                .unwrap()
                .success()
        );
        assert!(
            Command::new(venv.join("bin/pip"))
                .args(["install", "-qr"])
                .arg(&wanted)
                .status()
                .unwrap()
                .success()
        );
        fs::copy(wanted, installed).unwrap();
    }
    venv
});

pub struct Repo {
    home: tempfile::TempDir,
}

#[derive(Debug)]
pub struct Answer {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Repo {
    pub fn new() -> Self {
        Self::made_by("git init -q")
    }

    pub fn made_by(script: &str) -> Self {
        let repo = Self {
            home: tempfile::tempdir().unwrap(),
        };
        let config = "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n\
            [protocol \"file\"]\nallow = always\n";
        fs::write(repo.outside("gitconfig"), config).unwrap();
        fs::create_dir(repo.outside("repo")).unwrap();
        // Bytecode is shared, as a user's is between runs; compiling pytest anew is most of a short test.
        let bytecode = Path::new(env!("CARGO_TARGET_TMPDIR")).join("python-cache");
        fs::create_dir_all(&bytecode)
            .and_then(|()| fs::create_dir(repo.outside("cache")))
            .unwrap();
        std::os::unix::fs::symlink(bytecode, repo.outside("cache/python")).unwrap();
        repo.ok(script);
        repo
    }

    /// The history in `fixtures/example`.
    pub fn example() -> Self {
        Self::made_by("\"$ROOT/scripts/make-example\" .")
    }

    /// One commit with `a.py` as `old`, and one that makes it `new` and adds `test_a.py`.
    pub fn python(old: &str, new: &str, tests: &str) -> Self {
        Self::new()
            .commit(&[("a.py", old)])
            .commit(&[("a.py", new), ("test_a.py", tests)])
    }

    /// As `python`, for `src/lib.rs` and `tests/t.rs`.
    pub fn rust(old: &str, new: &str, tests: &str) -> Self {
        Self::new()
            .commit(&[MANIFEST, ("src/lib.rs", old)])
            .commit(&[("src/lib.rs", new), ("tests/t.rs", tests)])
    }

    /// A path beside the repository; scripts know that folder as `$OUTSIDE`.
    pub fn outside(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn write(self, files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        for (path, text) in files {
            let path = self.outside("repo").join(path);
            fs::create_dir_all(path.parent().unwrap())
                .and_then(|()| fs::write(path, text))
                .unwrap();
        }
        self
    }

    pub fn commit(self, files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        let this = self.write(files);
        this.ok("git add -A && git commit -q --allow-empty -m Change");
        this
    }

    pub fn command(&self, script: &str) -> Command {
        let binary = Path::new(env!("CARGO_BIN_EXE_witness"))
            .parent()
            .unwrap()
            .to_owned();
        let path = std::env::var_os("PATH").unwrap();
        let path = [binary, VENV.join("bin")]
            .into_iter()
            .chain(std::env::split_paths(&path));
        let is_foreign = |name: &str| {
            ["GIT_", "WITNESS_", "PYTHON", "VIRTUAL_ENV"]
                .iter()
                .any(|start| name.starts_with(start))
        };
        let mut command = Command::new("bash");
        command
            .args(["-eo", "pipefail", "-c", script])
            .current_dir(self.outside("repo"))
            .stdin(Stdio::null());
        command
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| !is_foreign(&name.to_string_lossy())));
        command
            .env("PATH", std::env::join_paths(path).unwrap())
            .env("ROOT", ROOT)
            .env("OUTSIDE", self.home.path());
        command
            .env("GIT_CONFIG_GLOBAL", self.outside("gitconfig"))
            .env("WITNESS_CACHE", self.outside("cache"));
        command
    }

    pub fn run(&self, script: &str) -> Answer {
        let output = self.command(script).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Answer {
            status: output.status.code().unwrap(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn ok(&self, script: &str) -> String {
        let answer = self.run(script);
        assert_eq!(answer.status, 0, "{script}: {answer:?}");
        answer.stdout
    }

    #[track_caller]
    pub fn json(&self, script: &str) -> Value {
        let answer = self.run(&format!("{script} --json"));
        serde_json::from_str(&answer.stdout).unwrap_or_else(|_| panic!("{script}: {answer:?}"))
    }

    /// The error's kind and message. Its exit status must be the one that it states, and it must give a next step.
    #[track_caller]
    pub fn error(&self, script: &str) -> String {
        let answer = self.run(&format!("{script} --json"));
        let envelope: Value =
            serde_json::from_str(&answer.stderr).unwrap_or_else(|_| panic!("{script}: {answer:?}"));
        let error = &envelope["error"];
        assert!(
            answer.stdout.is_empty() && error["code"] == answer.status && error["hint"] != "",
            "{answer:?}"
        );
        format!(
            "{}: {}",
            words(error, &["kind"]),
            words(error, &["message"])
        )
    }

    /// The verdict, then each row and skip from its first line.
    #[track_caller]
    pub fn graded(&self, script: &str) -> String {
        let receipt = self.json(script);
        let rows = each(
            &receipt["rows"],
            &["start", "unit", "outcome", "evidence", "cause", "reached"],
        );
        let parts = [rows, each(&receipt["skipped"], &["start", "reason"])].concat();
        format!("{}: {}", words(&receipt, &["verdict"]), parts.join(", "))
    }
}

/// Those of these fields that are not null.
pub fn words(value: &Value, keys: &[&str]) -> String {
    let word = |key: &&str| match &value[key] {
        Value::Null => None,
        Value::Bool(holds) => Some(format!("{}{key}", if *holds { "" } else { "not-" })),
        other => Some(
            other
                .as_str()
                .map_or_else(|| other.to_string(), str::to_owned),
        ),
    };
    keys.iter().filter_map(word).collect::<Vec<_>>().join(" ")
}

pub fn each(list: &Value, keys: &[&str]) -> Vec<String> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| words(item, keys))
        .collect()
}
