//! Hashes of content, and the file names made from them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::language::Stage;
use crate::target::Target;

/// The first 96 bits of a BLAKE3 hash.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Digest(pub [u8; 12]);

impl Digest {
    pub fn of(bytes: &[u8]) -> Digest {
        blake3::hash(bytes).into()
    }

    /// Each part is hashed with its length, so bytes cannot move from one part to the next unseen.
    pub fn of_parts<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> Digest {
        let mut hasher = blake3::Hasher::new();
        for part in parts {
            hasher.update(&(part.as_ref().len() as u64).to_le_bytes()).update(part.as_ref());
        }
        hasher.finalize().into()
    }

    pub fn number(self) -> u128 {
        self.0.iter().fold(0, |number, byte| number << 8 | u128::from(*byte))
    }
}

impl From<blake3::Hash> for Digest {
    fn from(hash: blake3::Hash) -> Digest {
        Digest(std::array::from_fn(|index| hash.as_bytes()[index]))
    }
}

impl AsRef<[u8]> for Digest {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:024x}", self.number())
    }
}

impl FromStr for Digest {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Digest, &'static str> {
        let is_hex = text.len() == 24 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        let number =
            u128::from_str_radix(text, 16).ok().filter(|_| is_hex).ok_or("expected 24 hex digits")?;
        Ok(Digest(std::array::from_fn(|index| number.to_be_bytes()[4 + index])))
    }
}

/// The name of a cooked file: the digest of its content, and an extension.
///
/// No text of the user's is in it, so it cannot lead outside the output folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct FileName {
    pub digest: Digest,
    /// The stage, and the first target that has the suffix. Reflection has neither.
    kind: Option<(Stage, Target)>,
}

impl FileName {
    pub fn code(digest: Digest, stage: Stage, target: Target) -> FileName {
        FileName { digest, kind: Some((stage, with_suffix(target.file_suffix()).unwrap_or(target))) }
    }

    pub fn reflection(digest: Digest) -> FileName {
        FileName { digest, kind: None }
    }

    pub fn stage(self) -> Option<Stage> {
        self.kind.map(|(stage, _)| stage)
    }
}

fn with_suffix(suffix: &str) -> Option<Target> {
    Target::all().find(|target| target.file_suffix() == suffix)
}

impl fmt::Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Some((stage, target)) => {
                write!(f, "{}.{}{}", self.digest, stage.extension(), target.file_suffix())
            }
            None => write!(f, "{}.json", self.digest),
        }
    }
}

impl FromStr for FileName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<FileName, &'static str> {
        let parse = || {
            let (digest, extension) = text.split_once('.')?;
            if extension == "json" {
                return Some(FileName::reflection(digest.parse().ok()?));
            }
            let (stage, suffix) = extension.split_at(extension.find('.').unwrap_or(extension.len()));
            let stage = Stage::all().find(|known| known.extension() == stage)?;
            Some(FileName { digest: digest.parse().ok()?, kind: Some((stage, with_suffix(suffix)?)) })
        };
        parse().ok_or("expected the name of a cooked file")
    }
}

macro_rules! serde_as_text {
    ($($name:ty),*) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
            }
        }
    )*};
}
serde_as_text!(Digest, FileName);
