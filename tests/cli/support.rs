//! Makes throwaway repositories, runs shell scripts in them, and shortens the JSON that comes back.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// This Python module is the usual parent of `GIVES_TWO`.
pub const GIVES_ONE: &str = "def f():\n    return 1\n";
pub const GIVES_TWO: &str = "def f():\n    return 2\n";
/// This test module passes on `GIVES_TWO` and fails on `GIVES_ONE`.
pub const WANTS_TWO: &str = "from a import f\ndef test_f():\n    assert f() == 2\n";

/// This Rust library is the usual parent of `RUST_GIVES_TWO`.
pub const RUST_GIVES_ONE: &str = "pub fn f() -> u8 {\n    1\n}\n";
pub const RUST_GIVES_TWO: &str = "pub fn f() -> u8 {\n    2\n}\n";
/// This test module passes on `RUST_GIVES_TWO` and fails on `RUST_GIVES_ONE`.
pub const RUST_WANTS_TWO: &str = "#[test]\nfn two() { assert_eq!(a::f(), 2); }\n";

/// [`Repo::graded`] returns this for the usual commit of either language.
pub const DRIVEN: &str = "driven: 2 hunk killed assertion";

/// A test that counts builds runs this. Otherwise the times that witness measures decide whether a
/// second worker joins in, and that worker builds everything once more for itself.
pub const ON_ONE_WORKER: &str = "witness --jobs 1";

/// These are the path and the text of the manifest of a package named `a`.
pub const MANIFEST: (&str, &str) = (
    "Cargo.toml",
    "[package]\nname = \"a\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
);
pub const MANIFEST_OF_B: &str = "[package]\nname = 'b'\nversion = '0.1.0'\nedition = '2021'\n";

const GIT_CONFIG: &str = r#"[user]
name = Test
email = test@example.invalid
[init]
defaultBranch = main
[protocol "file"]
allow = always
"#;

/// Variables that start so would let the developer's own setup change what a test sees. Under
/// `CI` or `BUILD_NUMBER`, pytest words a failed assertion at greater length.
const WITHHELD_VARIABLES: [&str; 7] = [
    "GIT_",
    "WITNESS_",
    "PYTHON",
    "PYTEST_",
    "VIRTUAL_ENV",
    "CI",
    "BUILD_NUMBER",
];

static VENV: LazyLock<PathBuf> = LazyLock::new(make_venv);

/// Returns a virtual environment that holds `tests/requirements.txt`. It is kept between runs.
fn make_venv() -> PathBuf {
    let venv = Path::new(env!("CARGO_TARGET_TMPDIR")).join("venv");
    let wanted = Path::new(ROOT).join("tests/requirements.txt");
    let installed = venv.join("requirements.txt");
    let lock = fs::File::create(venv.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    if fs::read(&installed).ok() != fs::read(&wanted).ok() {
        assert_succeeds(
            Command::new("python3")
                .args(["-m", "venv", "--clear"])
                .arg(&venv),
        );
        assert_succeeds(
            Command::new(venv.join("bin/pip"))
                .args(["install", "-qr"])
                .arg(&wanted),
        );
        fs::copy(wanted, installed).unwrap();
    }
    venv
}

fn assert_succeeds(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?}");
}

/// Returns `PATH` with the binary under test and the virtual environment in front.
fn search_path() -> OsString {
    let binary = Path::new(env!("CARGO_BIN_EXE_witness"));
    let mut folders = vec![binary.parent().unwrap().to_owned(), VENV.join("bin")];
    folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
    std::env::join_paths(folders).unwrap()
}

fn is_withheld(variable: &OsStr) -> bool {
    let name = variable.to_string_lossy();
    WITHHELD_VARIABLES
        .iter()
        .any(|start| name.starts_with(start))
}

/// Returns the text of `MANIFEST` with more tables after it.
pub fn manifest_with(tables: &str) -> String {
    let (_, package) = MANIFEST;
    format!("{package}{tables}")
}

/// A git repository in a temporary folder, with a cache and git settings of its own beside it.
pub struct Repo {
    home: tempfile::TempDir,
}

/// What a script printed, and its exit status.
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

    /// Runs a script that makes a repository of the empty folder that it starts in.
    pub fn made_by(script: &str) -> Self {
        let repo = Self {
            home: tempfile::tempdir().unwrap(),
        };
        fs::write(repo.outside("gitconfig"), GIT_CONFIG).unwrap();
        fs::create_dir(repo.outside("repo")).unwrap();
        fs::create_dir(repo.outside("cache")).unwrap();
        // All tests share their bytecode, because compiling pytest anew is most of a short test.
        let bytecode = Path::new(env!("CARGO_TARGET_TMPDIR")).join("python-cache");
        fs::create_dir_all(&bytecode).unwrap();
        std::os::unix::fs::symlink(bytecode, repo.outside("cache/python")).unwrap();
        repo.ok(script);
        repo
    }

    /// Makes the history in `fixtures/example`.
    pub fn example() -> Self {
        Self::made_by("\"$ROOT/scripts/make-example\" .")
    }

    /// Makes a commit with `a.py` as `old`, and one that changes it to `new` and adds `test_a.py`.
    pub fn python(old: &str, new: &str, tests: &str) -> Self {
        Self::new()
            .commit(&[("a.py", old)])
            .commit(&[("a.py", new), ("test_a.py", tests)])
    }

    /// Does as [`Repo::python`] does, with `src/lib.rs` and `tests/t.rs`.
    pub fn rust(old: &str, new: &str, tests: &str) -> Self {
        Self::new()
            .commit(&[MANIFEST, ("src/lib.rs", old)])
            .commit(&[("src/lib.rs", new), ("tests/t.rs", tests)])
    }

    /// Returns a path beside the repository. Scripts know that folder as `$OUTSIDE`.
    pub fn outside(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// Writes each text to its path, which starts at the repository's root.
    pub fn write(self, files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        for (path, text) in files {
            let path = self.outside("repo").join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        self
    }

    /// Writes the files, and commits the whole working tree.
    pub fn commit(self, files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        let repo = self.write(files);
        repo.ok("git add -A && git commit -q --allow-empty -m Change");
        repo
    }

    /// Returns a bash script's command, to run in the repository. The script stops at a failure.
    pub fn command(&self, script: &str) -> Command {
        let inherited = std::env::vars_os().filter(|(name, _)| !is_withheld(name));
        let mut command = Command::new("bash");
        command
            .args(["-eo", "pipefail", "-c", script])
            .current_dir(self.outside("repo"))
            .stdin(Stdio::null())
            .env_clear()
            .envs(inherited)
            .env("PATH", search_path())
            .env("ROOT", ROOT)
            .env("OUTSIDE", self.home.path())
            .env("GIT_CONFIG_GLOBAL", self.outside("gitconfig"))
            .env("WITNESS_CACHE", self.outside("cache"));
        command
    }

    pub fn run(&self, script: &str) -> Answer {
        let output = self.command(script).output().unwrap();
        Answer {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    /// Returns the output of a script that must succeed.
    #[track_caller]
    pub fn ok(&self, script: &str) -> String {
        let answer = self.run(script);
        assert_eq!(answer.status, 0, "{script}: {answer:?}");
        answer.stdout
    }

    /// Appends `--json` to the script, and returns the document, whatever the exit status is.
    #[track_caller]
    pub fn json(&self, script: &str) -> Value {
        let answer = self.run(&format!("{script} --json"));
        serde_json::from_str(&answer.stdout).unwrap_or_else(|_| panic!("{script}: {answer:?}"))
    }

    /// Returns an error's kind and message, and checks the form that every error must have.
    #[track_caller]
    pub fn error(&self, script: &str) -> String {
        let answer = self.run(&format!("{script} --json"));
        let envelope: Value =
            serde_json::from_str(&answer.stderr).unwrap_or_else(|_| panic!("{script}: {answer:?}"));
        let error = &envelope["error"];
        assert_eq!(answer.stdout, "", "{answer:?}");
        assert_eq!(error["code"], answer.status, "{answer:?}");
        assert_ne!(words(error, &["hint"]), "", "{answer:?}");
        let kind = words(error, &["kind"]);
        let message = words(error, &["message"]);
        format!("{kind}: {message}")
    }

    /// Returns the verdict, then each row and each skip, led by the number of its first line.
    #[track_caller]
    pub fn graded(&self, script: &str) -> String {
        // The search changes none of this, and takes time.
        let receipt = self.json(&format!("{script} --search 0"));
        let mut parts = each(
            &receipt["rows"],
            &["start", "unit", "outcome", "evidence", "cause", "reached"],
        );
        parts.extend(each(&receipt["skipped"], &["start", "reason"]));
        format!("{}: {}", words(&receipt, &["verdict"]), parts.join(", "))
    }
}

/// Returns these fields of an object, with spaces between them. A null is left out, and a boolean
/// is given as `key` or `not-key`.
pub fn words(value: &Value, keys: &[&str]) -> String {
    let mut words = Vec::new();
    for &key in keys {
        match &value[key] {
            Value::Null => {}
            Value::Bool(true) => words.push(key.to_owned()),
            Value::Bool(false) => words.push(format!("not-{key}")),
            Value::String(text) => words.push(text.clone()),
            other => words.push(other.to_string()),
        }
    }
    words.join(" ")
}

/// Returns the [`words`] of each object in a list.
pub fn each(list: &Value, keys: &[&str]) -> Vec<String> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| words(item, keys))
        .collect()
}
