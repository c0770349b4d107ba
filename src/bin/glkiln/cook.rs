//! `glkiln cook` and `glkiln merge`.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, ValueHint};
use glkiln::MessageFormat;
use glkiln::cook::{CookError, CookOptions, Index, Manifest, Progress, Shard, Summary};
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use itertools::Itertools;

use crate::terminal::{Messages, note, output_failure};
use crate::{Failure, files, watch};

/// The version of what `--list` prints.
const LIST_VERSION: u32 = 1;

#[derive(Args)]
pub(crate) struct Cook {
    /// The manifest, or the folder that holds it
    #[arg(default_value = Manifest::FILE_NAME)]
    manifest: PathBuf,
    /// The folder to write to
    #[arg(short = 'o', long = "out", value_name = "DIR", default_value = "cooked", value_hint = ValueHint::DirPath)]
    folder: PathBuf,
    /// How many threads compile [default: one for each core]
    #[arg(short = 'j', long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Cook again whenever an input is saved
    #[arg(long)]
    watch: bool,
    /// Cook only the Kth of N parts; `glkiln merge` joins them
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Print the jobs as JSON, and cook nothing
    #[arg(long, conflicts_with_all = ["watch", "depfile"])]
    list: bool,
    /// Write a dependency file for Make or Ninja, whose target is the index
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// Show no progress and no summary
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    messages: Messages,
}

#[derive(Args)]
pub(crate) struct Merge {
    /// The output folders of all the shards
    #[arg(value_name = "SHARD", required = true, value_hint = ValueHint::DirPath)]
    shards: Vec<PathBuf>,
    /// The folder to write to
    #[arg(short = 'o', long = "out", value_name = "DIR", default_value = "cooked", value_hint = ValueHint::DirPath)]
    folder: PathBuf,
}

impl Cook {
    pub(crate) fn run(mut self) -> Result<(), Failure> {
        if self.manifest.is_dir() {
            self.manifest.push(Manifest::FILE_NAME);
        }
        if self.list {
            return list(&self.load()?, self.shard).map_err(output_failure);
        }
        if !self.watch {
            return self.cook(&mut Vec::new());
        }
        // With no manifest there is nothing to wait for, but a broken one can be mended.
        if !self.manifest.exists() {
            self.load()?;
        }
        watch::watch(|| {
            let mut paths = vec![self.manifest.clone()];
            if let Err(failure) = self.cook(&mut paths) {
                failure.told();
            }
            paths
        })
    }

    fn load(&self) -> Result<Manifest, Failure> {
        Manifest::load(&self.manifest).map_err(|error| match error {
            CookError::Io { ref error, ref path } if error.kind() == io::ErrorKind::NotFound => {
                Failure::usage(format!("there is no manifest {}: `glkiln init` writes one", path.display()))
            }
            error => self.fail(error),
        })
    }

    fn fail(&self, error: CookError) -> Failure {
        let CookError::Manifest(mistakes) = error else { return Failure::usage(error) };
        self.messages.show(&mistakes);
        Failure::Told
    }

    /// Adds to `paths` all whose change could change the outcome, even if the cook fails.
    fn cook(&self, paths: &mut Vec<PathBuf>) -> Result<(), Failure> {
        let started = Instant::now();
        let manifest = self.load()?;
        paths.extend(manifest.sources());
        let mut options = CookOptions::default();
        options.threads = self.jobs;
        options.shard = self.shard;
        let bar = self.progress_bar();
        let result = manifest.cook(&self.folder, &options, |progress| match (progress, &bar) {
            (Progress::Waiting, _) => {
                self.messages.status(format!("waiting for another cook of {}", self.folder.display()))
            }
            (Progress::Compiled { done, total }, Some(bar)) => {
                bar.update(|state| {
                    state.set_len(total as u64);
                    state.set_pos(state.pos().max(done as u64));
                });
            }
            _ => {}
        });
        bar.inspect(ProgressBar::finish_and_clear);
        let summary = result.map_err(|error| self.fail(error))?;
        paths.extend(summary.inputs.iter().chain(&summary.candidates).cloned());

        self.messages.show(&summary.diagnostics);
        if !self.quiet {
            self.messages.status(describe(
                if summary.failed.is_empty() { "cooked" } else { "the output holds" },
                &summary,
                started,
            ));
        }
        if !summary.failed.is_empty() {
            let names = summary.failed.iter().map(|name| format!("`{}`", name.escape_debug())).join(", ");
            self.messages.status(format!("error: could not cook {names}; any earlier output is kept"));
            return Err(Failure::Refused);
        }
        let Some(path) = &self.depfile else { return Ok(()) };
        let rule = glkiln::cook::depfile(&[self.folder.join(Index::FILE_NAME)], &summary.inputs, true);
        let rule = rule.map_err(Failure::usage)?;
        if fs::read(path).is_ok_and(|old| old == rule.as_bytes()) {
            return Ok(());
        }
        files::write_all(&[(path.clone(), rule)], &summary.inputs)
    }

    /// There is one only on a terminal.
    fn progress_bar(&self) -> Option<ProgressBar> {
        let style = ProgressStyle::with_template("cooking {wide_bar} {pos}/{len}").ok()?;
        let wanted = !self.quiet && self.messages.format == MessageFormat::Human;
        Some(ProgressBar::no_length().with_style(style)).filter(|bar| wanted && !bar.is_hidden())
    }
}

impl Merge {
    pub(crate) fn run(&self) -> Result<(), Failure> {
        let started = Instant::now();
        let summary = glkiln::cook::merge(&self.shards, &self.folder).map_err(Failure::usage)?;
        note(describe("merged", &summary, started));
        Ok(())
    }
}

fn describe(verb: &str, summary: &Summary, started: Instant) -> String {
    let count = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let Summary { variants, jobs, compiled, outputs, bytes, removed, .. } = *summary;
    let removed =
        if removed == 0 { String::new() } else { format!(", {} removed", count(removed, "stale file")) };
    format!(
        "{verb} {} ({}, {compiled} compiled): {}, {}{removed}, in {} ms",
        count(variants, "variant"),
        count(jobs, "job"),
        count(outputs, "distinct output"),
        HumanBytes(bytes),
        started.elapsed().as_millis(),
    )
}

/// Streams the jobs, one to a line.
fn list(manifest: &Manifest, shard: Option<Shard>) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    write!(out, "{{\n  \"version\": {LIST_VERSION},\n  \"jobs\": [")?;
    for (position, job) in manifest.jobs(shard).enumerate() {
        let (program, values) = (serde_json::to_string(job.program)?, serde_json::to_string(&job.variant)?);
        let comma = if position == 0 { "" } else { "," };
        write!(
            out,
            "{comma}\n    {{\"program\":{program},\"values\":{values},\"target\":\"{}\"}}",
            job.target
        )?;
    }
    writeln!(out, "\n  ]\n}}")?;
    out.flush()
}
