//! Reads the TOML files that users type.

use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;

use super::Options;
use crate::error::{Error, ErrorKind, Result};

const LARGEST_FILE: u64 = 4 << 20;

pub fn read_options(path: &Path) -> Result<Options> {
    let mut options: Options = parse_toml(
        &read_typed(path, ErrorKind::BadConfig)?,
        &path.to_string_lossy(),
        ErrorKind::BadConfig,
    )?;
    // Paths in the file mean the same from every folder. A bare program name is looked up on PATH.
    let folder = path.parent().unwrap_or(Path::new(""));
    options.store = options.store.map(|store| folder.join(store));
    options.python = options.python.map(|exe| {
        if exe.components().count() > 1 {
            folder.join(exe)
        } else {
            exe
        }
    });
    Ok(options)
}

/// The text of a file that a user typed, whatever its byte order mark.
pub fn read_typed(path: &Path, kind: ErrorKind) -> Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(|cause| {
            Error::new(
                kind,
                format!("cannot read {}: {cause}", path.display()),
                "check the path and its permissions",
            )
        })?;
    decode(&bytes, &path.to_string_lossy(), kind)
}

pub fn decode(bytes: &[u8], name: &str, kind: ErrorKind) -> Result<String> {
    if bytes.len() as u64 > LARGEST_FILE {
        let message = format!(
            "{name} is larger than 4 MiB, the fixed limit for a file of settings or proofs"
        );
        return Err(Error::new(
            ErrorKind::LimitExceeded,
            message,
            "check that this is the right file",
        ));
    }
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(Error::new(
            kind,
            format!("{name} is not UTF-8 text"),
            "save it as UTF-8",
        )),
    }
}

/// An error names the file and the line, and for an unknown word the nearest known one.
pub fn parse_toml<T: DeserializeOwned>(text: &str, name: &str, kind: ErrorKind) -> Result<T> {
    toml::from_str(text).map_err(|cause| {
        let before = text
            .as_bytes()
            .get(..cause.span().map_or(0, |span| span.start))
            .unwrap_or_default();
        let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
        let (problem, hint) = match cause.message().split_once(", expected ") {
            Some((problem, known)) if problem.starts_with("unknown ") => (
                problem.replace("field", "key").replace("variant", "value"),
                suggest(problem, known),
            ),
            _ => {
                let written = text.lines().nth(line - 1).unwrap_or_default().trim();
                (
                    cause.message().to_owned(),
                    format!(
                        "correct that line: {}",
                        written.chars().take(120).collect::<String>()
                    ),
                )
            }
        };
        Error::new(kind, format!("{name}, line {line}: {problem}"), hint)
    })
}

fn suggest(problem: &str, known: &str) -> String {
    let written = problem.split('`').nth(1).unwrap_or_default().to_lowercase();
    let nearest = known
        .split('`')
        .skip(1)
        .step_by(2)
        .min_by_key(|word| strsim::damerau_levenshtein(word, &written));
    match nearest.filter(|word| strsim::damerau_levenshtein(word, &written) <= 3) {
        Some(word) => format!("did you mean `{word}`?"),
        None => format!("use {known}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<Options> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        read_options(file.path())
    }

    #[test]
    fn a_byte_order_mark_and_crlf_change_nothing() {
        let text = "\u{feff}exclude = [\r\n  \"café/**\",\r\n]\r\nmemory = \"512m\"";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), &utf16] {
            let options = read(bytes).unwrap();
            assert_eq!(
                (options.exclude, options.memory.unwrap().bytes()),
                (vec!["café/**".to_owned()], 512 << 20)
            );
        }
    }

    #[test]
    fn a_typo_is_named_with_its_line_and_the_nearest_key() {
        for (typo, key) in [
            ("timeuot", "timeout"),
            ("Timeout", "timeout"),
            ("lock-wait", "lock_wait"),
        ] {
            let error = read(format!("deep = true\n{typo} = 60").as_bytes()).unwrap_err();
            assert!(
                error
                    .message
                    .ends_with(&format!("line 2: unknown key `{typo}`")),
                "{error}"
            );
            assert_eq!(
                (error.kind, error.hint),
                (ErrorKind::BadConfig, format!("did you mean `{key}`?"))
            );
        }
    }

    #[test]
    fn values_that_make_no_sense_are_refused() {
        for line in [
            "timeout = 0",
            "timeout = nan",
            "jobs = 0",
            "memory = \"512\"",
            "runner = \"nose\"",
        ] {
            assert_eq!(
                read(line.as_bytes()).unwrap_err().kind,
                ErrorKind::BadConfig,
                "{line}"
            );
        }
    }

    #[test]
    fn an_oversized_file_is_refused() {
        assert_eq!(
            read(&vec![b'#'; (4 << 20) + 1]).unwrap_err().kind,
            ErrorKind::LimitExceeded
        );
    }
}
