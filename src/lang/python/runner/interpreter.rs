//! Finds the interpreter that the project's tests run under.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::error::{Error, ErrorKind, Result};
use crate::process;
use crate::settings::PythonRunner;

const OLDEST: (u32, u32) = (3, 8);

/// Importing pytest is slow, so its version is read from the name of its metadata folder.
const QUESTION: &str = "
import importlib.util, json, os, sys
spec = importlib.util.find_spec('pytest')
beside = os.listdir(os.path.dirname(os.path.dirname(spec.origin))) if spec and spec.origin else []
found = [name[7:-10] for name in beside if name.startswith('pytest-') and name.endswith('.dist-info')]
pytest = found[0] if found else spec and getattr(importlib.import_module('pytest'), '__version__', 'unknown')
print(json.dumps({'path': sys.executable, 'version': sys.version_info[:3], 'pytest': pytest}))
";

#[derive(Clone, Debug, Deserialize)]
pub struct Interpreter {
    pub path: PathBuf,
    pub version: (u32, u32, u32),
    pub pytest: Option<String>,
}

impl Interpreter {
    /// `homes` are the folders that may hold a `.venv`, nearest first.
    pub fn find(named: Option<&Path>, homes: &[PathBuf]) -> Result<Self> {
        let active = std::env::var_os("VIRTUAL_ENV")
            .filter(|folder| !folder.is_empty())
            .map(|folder| Path::new(&folder).join("bin/python"));
        let mut local = homes
            .iter()
            .flat_map(|home| [".venv", "venv"].map(|name| home.join(name).join("bin/python")));
        let program = named
            .map(Path::to_owned)
            .or(active)
            .or_else(|| local.find(|path| path.symlink_metadata().is_ok()));
        let program = program.unwrap_or_else(|| "python3".into());

        let mut command = process::command(&program);
        // Without `-c`'s empty entry on the path, a file in the current folder cannot shadow `json`.
        command
            .arg("-c")
            .arg(format!(
                "import sys; del sys.path[:sys.path[0] == '']{QUESTION}"
            ))
            .env("PYTHONDONTWRITEBYTECODE", "1");
        let answer = process::ask(command)?
            .and_then(|answer| serde_json::from_str::<Self>(answer.lines().last()?).ok());
        let hint = "name the project's interpreter with --python EXE, or activate its environment";
        let found = answer.ok_or_else(|| {
            Error::new(
                ErrorKind::NoRunner,
                format!("cannot run {} as a Python interpreter", program.display()),
                hint,
            )
        })?;
        if (found.version.0, found.version.1) < OLDEST {
            let message = format!(
                "{} is Python {}, and witness needs 3.8 or later",
                program.display(),
                found.version_text()
            );
            return Err(Error::new(ErrorKind::NoRunner, message, hint));
        }
        Ok(found)
    }

    pub fn version_text(&self) -> String {
        format!("{}.{}.{}", self.version.0, self.version.1, self.version.2)
    }

    pub fn runner(&self, asked: Option<PythonRunner>) -> Result<PythonRunner> {
        match (asked, &self.pytest) {
            (Some(PythonRunner::Unittest), _) | (None, None) => Ok(PythonRunner::Unittest),
            (_, Some(_)) => Ok(PythonRunner::Pytest),
            (Some(PythonRunner::Pytest), None) => Err(Error::new(
                ErrorKind::NoRunner,
                format!("{} does not have pytest", self.path.display()),
                "install pytest there, or name the project's interpreter with --python EXE",
            )),
        }
    }
}
