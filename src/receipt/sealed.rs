//! Gives a receipt its digest, and checks the digest of one that is read back.

use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::common::Receipt;
use super::run_id;
use super::secrets::Secrets;
use crate::error::{Error, ErrorKind, Result};

/// A receipt whose digest is right.
#[derive(Clone, Debug)]
pub struct Sealed {
    pub receipt: Receipt,
    /// The receipt was read from this, which may also hold fields of a later version.
    pub json: Value,
}

impl Sealed {
    /// Masks the secrets in a receipt, then sets its digest.
    pub fn seal(receipt: &Receipt, secrets: &Secrets) -> Result<Self> {
        let mut json = serde_json::to_value(receipt).map_err(Error::internal)?;
        secrets.mask_json(&mut json);
        json["digest"] = digest_of(&json)?.into();
        let receipt = Receipt::deserialize(&json).map_err(Error::internal)?;
        Ok(Self { receipt, json })
    }

    /// Reads and checks a receipt. `origin` says, for errors, where the bytes came from.
    pub fn open(bytes: &[u8], origin: &str) -> Result<Self> {
        let refusal = |problem: &str| {
            Error::new(
                ErrorKind::BadReceipt,
                format!("{origin}: {problem}"),
                "get an unchanged copy, or witness it again",
            )
        };
        // An editor may have saved the file with a byte order mark, which decoding follows.
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let json: Value = serde_json::from_str(&text)
            .map_err(|cause| refusal(&format!("not a receipt: {cause}")))?;
        let receipt = Receipt::deserialize(&json).map_err(|cause| {
            refusal(&format!(
                "not a receipt that this version can read: {cause}"
            ))
        })?;
        if receipt.digest != digest_of(&json)? {
            return Err(refusal("its digest does not match its content"));
        }
        // The id becomes a file name.
        if !run_id::is_well_formed(&receipt.run_id) {
            return Err(refusal("its run_id is not one that witness makes"));
        }
        Ok(Self { receipt, json })
    }
}

fn digest_of(json: &Value) -> Result<String> {
    let mut content = json.clone();
    if let Some(fields) = content.as_object_mut() {
        fields.remove("digest");
    }
    let canonical = serde_json_canonicalizer::to_vec(&content).map_err(Error::internal)?;
    let mut digest = "sha256:".to_owned();
    for byte in Sha256::digest(canonical) {
        digest += &format!("{byte:02x}");
    }
    Ok(digest)
}
