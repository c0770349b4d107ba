//! Splitting a cook between machines, and putting it together again.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;
use std::{fmt, fs};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::error::AtPath;
use super::index::{Cooked, Row, ShardHeader};
use super::manifest::Generate;
use super::store::Store;
use super::{CookError, Index, Manifest, Summary, Variant, generate};
use crate::target::Target;

/// One of several parts of a cook. It parses from `K/N`, with `K` from 1 to `N`.
///
/// A variant's part depends only on its program's name and its own values, so it stays as the project grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    part: u32,
    of: u32,
}

impl Shard {
    /// Part `part` of `of`, if there is such a part.
    pub fn new(part: u32, of: u32) -> Option<Shard> {
        (1..=of).contains(&part).then_some(Shard { part, of })
    }

    pub(super) fn holds(self, program: &str, variant: Variant<'_>) -> bool {
        let number = Digest::of_parts([program, &variant.to_string()]).number();
        number.checked_rem(self.of.into()).is_some_and(|rest| rest + 1 == self.part.into())
    }
}

impl FromStr for Shard {
    type Err = CookError;

    fn from_str(text: &str) -> Result<Shard, CookError> {
        let shard =
            text.split_once('/').and_then(|(part, of)| Shard::new(part.parse().ok()?, of.parse().ok()?));
        shard.ok_or_else(|| CookError::Refused("a shard is K/N, with K from 1 to N".to_owned()))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.of)
    }
}

/// One compile of a cook.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Job<'a> {
    /// The program's name.
    pub program: &'a str,
    /// The values of its axes.
    pub variant: Variant<'a>,
    /// What it is compiled to.
    pub target: Target,
}

impl Manifest {
    /// The jobs of the whole cook, or of one shard, in the manifest's order.
    pub fn jobs(&self, shard: Option<Shard>) -> impl Iterator<Item = Job<'_>> {
        self.recipes.iter().flat_map(move |recipe| {
            let job = move |(variant, target)| Job { program: &recipe.name, variant, target };
            let targets = recipe.targets.iter().map(|settings| settings.output.target);
            recipe.variants_in(shard).cartesian_product(targets).map(job)
        })
    }
}

/// Joins the output folders of all the shards of a cook. The result is that of one cook, byte for byte.
pub fn merge(shards: &[impl AsRef<Path>], folder: impl AsRef<Path>) -> Result<Summary, CookError> {
    let indexes = shards.iter().map(Index::load).collect::<Result<Vec<_>, _>>()?;
    let generate = check_shards(&indexes)?;
    let store = Store::open(folder.as_ref(), &|_| {})?;
    let mut programs = BTreeMap::<&str, Cooked>::new();
    for index in &indexes {
        for file in index.files().unique() {
            let path = index.folder.join(file.to_string());
            let bytes = fs::read(&path).at(&path)?;
            if Digest::of(&bytes) != file.digest {
                return Err(CookError::Refused(format!(
                    "{} has been changed since it was cooked",
                    path.display()
                )));
            }
            store.put(file, &bytes)?;
        }
        for Cooked { name, axes, rows } in &index.programs {
            let new = || Cooked { name: name.clone(), axes: axes.clone(), rows: Vec::new() };
            programs.entry(name).or_insert_with(new).rows.extend(rows.iter().cloned());
        }
    }
    let mut index = Index { programs: programs.into_values().collect(), ..Index::default() };
    for program in &mut index.programs {
        program.rows.sort_by_key(Row::key);
    }
    Ok(Summary::new(&index, &generate::commit(&store, &index, generate, &[])?))
}

/// Checks that these are all the shards of one cook, and returns the code that it generates.
fn check_shards(indexes: &[Index]) -> Result<&Generate, CookError> {
    let refuse =
        |index: &Index, reason: &str| CookError::Refused(format!("{} {reason}", index.folder.display()));
    let mut headers: Vec<&ShardHeader> = Vec::new();
    for index in indexes {
        let header = index.shard.as_ref().ok_or_else(|| refuse(index, "was not cooked with `--shard`"))?;
        let first = headers.first().copied().unwrap_or(header);
        let is_plain = |name: &Option<String>, end| name.iter().all(|name| Generate::is_file_name(name, end));
        if !header.complete {
            return Err(refuse(index, "is a shard whose cook had errors"));
        } else if (header.inputs, header.shard.of, &header.generate)
            != (first.inputs, first.shard.of, &first.generate)
        {
            return Err(refuse(
                index,
                "is a shard of another cook: the sources, options, compiler or count differ",
            ));
        } else if headers.iter().any(|other| other.shard == header.shard) {
            return Err(refuse(index, &format!("is shard {} again", header.shard)));
        } else if !is_plain(&header.generate.rust, ".rs") || !is_plain(&header.generate.c, ".h") {
            return Err(refuse(index, "asks for generated code outside the output folder"));
        }
        headers.push(header);
    }
    let first =
        headers.first().ok_or_else(|| CookError::Refused("there are no shards to merge".to_owned()))?;
    let mut all = (1..=first.shard.of).map(|part| Shard { part, ..first.shard });
    match all.find(|shard| headers.iter().all(|header| header.shard != *shard)) {
        Some(missing) => Err(CookError::Refused(format!("shard {missing} is missing"))),
        None => Ok(&first.generate),
    }
}
