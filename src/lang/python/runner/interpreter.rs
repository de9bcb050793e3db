//! Finds the interpreter that the project's tests run under.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::error::{Error, ErrorKind, Result};
use crate::process;
use crate::settings::PythonRunner;

const OLDEST_VERSION: (u32, u32, u32) = (3, 8, 0);

/// This undoes `-c` putting the current folder on the import path, where a file could shadow a
/// standard module.
pub const DROP_CURRENT_FOLDER: &str = "import sys; del sys.path[:sys.path[0] == '']";

/// This program prints an [`Interpreter`] as JSON.
const DESCRIBE: &str = include_str!("describe_interpreter.py");

#[derive(Clone, Debug, Deserialize)]
pub struct Interpreter {
    pub path: PathBuf,
    pub version: (u32, u32, u32),
    /// This is the version of pytest, if the interpreter has it.
    pub pytest: Option<String>,
    pub has_pytest_cov: bool,
}

impl Interpreter {
    /// Finds the interpreter that the user named, or else the likeliest. `folders` may each hold a
    /// virtual environment, and the first that does is taken.
    pub fn find(named: Option<&Path>, folders: &[PathBuf]) -> Result<Self> {
        let program = match named {
            Some(program) => program.to_owned(),
            None => likeliest_program(folders),
        };
        let refuse = |message: String| {
            let hint =
                "name the project's interpreter with --python EXE, or activate its environment";
            Err(Error::new(ErrorKind::NoRunner, message, hint))
        };

        let Some(interpreter) = Self::ask(&program)? else {
            return refuse(format!(
                "cannot run {} as a Python interpreter",
                program.display()
            ));
        };
        if interpreter.version < OLDEST_VERSION {
            return refuse(format!(
                "{} is Python {}, and witness needs 3.8 or later",
                program.display(),
                interpreter.version_text()
            ));
        }
        Ok(interpreter)
    }

    /// Asks a program to describe itself. Returns `None` if it does not answer as Python would.
    fn ask(program: &Path) -> Result<Option<Self>> {
        let mut command = process::command(program);
        command
            .arg("-c")
            .arg(format!("{DROP_CURRENT_FOLDER}\n{DESCRIBE}"))
            .env("PYTHONDONTWRITEBYTECODE", "1");
        let output = process::ask(command)?.unwrap_or_default();
        // The interpreter's own start-up may print something first.
        let answer = output.lines().last().unwrap_or_default();
        Ok(serde_json::from_str(answer).ok())
    }

    pub fn version_text(&self) -> String {
        let (major, minor, micro) = self.version;
        format!("{major}.{minor}.{micro}")
    }

    /// Returns the folder of programs of the virtual environment that this interpreter is in.
    pub fn environment_programs(&self) -> Option<&Path> {
        let folder = self.path.parent()?;
        let is_in_environment = folder.with_file_name("pyvenv.cfg").exists();
        is_in_environment.then_some(folder)
    }

    /// Returns the runner that was asked for, or else pytest if the interpreter has it.
    pub fn runner(&self, asked: Option<PythonRunner>) -> Result<PythonRunner> {
        let has_pytest = self.pytest.is_some();
        match asked {
            Some(PythonRunner::Pytest) if !has_pytest => Err(Error::new(
                ErrorKind::NoRunner,
                format!("{} does not have pytest", self.path.display()),
                "install pytest there, or name the project's interpreter with --python EXE",
            )),
            Some(runner) => Ok(runner),
            None if has_pytest => Ok(PythonRunner::Pytest),
            None => Ok(PythonRunner::Unittest),
        }
    }
}

fn likeliest_program(folders: &[PathBuf]) -> PathBuf {
    if let Some(active) = std::env::var_os("VIRTUAL_ENV")
        && !active.is_empty()
    {
        return Path::new(&active).join("bin/python");
    }
    for folder in folders {
        for environment in [".venv", "venv"] {
            let program = folder.join(environment).join("bin/python");
            // A broken link counts, so that the user hears of it and gets no other interpreter.
            if program.symlink_metadata().is_ok() {
                return program;
            }
        }
    }
    "python3".into()
}
