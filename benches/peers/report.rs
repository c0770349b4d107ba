//! The tables and the chart.

use std::collections::HashMap;
use std::time::Duration;

use glkiln::Output;

use crate::inputs::Shader;

pub struct Sample {
    pub name: String,
    pub ours: Duration,
    pub theirs: Duration,
}

impl Sample {
    fn ratio(&self) -> f64 {
        self.theirs.div_duration_f64(self.ours)
    }
}

pub struct Comparison {
    pub work: &'static str,
    pub peer: &'static str,

    pub samples: Vec<Sample>,
}

impl Comparison {
    /// The mean time for a file, in microseconds: glkiln's, and the peer's.
    fn means(&self) -> (f64, f64) {
        let mean = |time: fn(&Sample) -> Duration| {
            self.samples.iter().map(time).sum::<Duration>().as_secs_f64() * 1e6 / self.samples.len() as f64
        };
        (mean(|sample| sample.ours), mean(|sample| sample.theirs))
    }

    fn median(&self) -> f64 {
        self.worst_first()[self.samples.len() / 2].ratio()
    }

    fn worst_first(&self) -> Vec<&Sample> {
        let mut samples: Vec<&Sample> = self.samples.iter().collect();
        samples.sort_by(|a, b| a.ratio().total_cmp(&b.ratio()));
        samples
    }
}

pub fn print_table(comparisons: &[Comparison], details: bool) {
    println!("\n| Work | Peer | Files | Median | Worst | glkiln, µs | Peer, µs |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    for comparison in comparisons {
        let Comparison { work, peer, samples } = comparison;
        let (files, (ours, theirs)) = (samples.len(), comparison.means());
        let (median, worst) = (comparison.median(), comparison.worst_first()[0].ratio());
        println!("| {work} | {peer} | {files} | {median:.1} | {worst:.1} | {ours:.0} | {theirs:.0} |");
    }
    for comparison in comparisons.iter().filter(|_| details) {
        println!("\n{}, beside {}:", comparison.work, comparison.peer);
        for sample in comparison.worst_first().iter().take(5) {
            println!("  {:.2} {:?} {}", sample.ratio(), sample.ours, sample.name);
        }
    }
}

/// Where glkiln's time goes, from each file's fastest run. Phases under one per cent are added up.
pub fn print_phases(work: &str, shaders: &[&Shader], rounds: u32, ours: &dyn Fn(&Shader) -> Option<Output>) {
    let length = |output: &Output| output.timings().iter().map(|(_, time)| *time).sum::<Duration>();
    let mut phases: HashMap<&str, Duration> = HashMap::new();
    for output in
        shaders.iter().filter_map(|shader| (0..rounds).filter_map(|_| ours(shader)).min_by_key(length))
    {
        output.timings().iter().for_each(|(phase, time)| *phases.entry(phase).or_default() += *time);
    }
    let total: Duration = phases.values().sum();
    let (mut large, small): (Vec<_>, Vec<_>) = phases.into_iter().partition(|(_, time)| *time >= total / 100);
    large.sort_by_key(|(_, time)| std::cmp::Reverse(*time));
    large.push(("others", small.iter().map(|(_, time)| *time).sum()));
    let shares =
        large.iter().map(|(phase, time)| format!("{phase} {:.0}%", time.div_duration_f64(total) * 100.0));
    println!("{work}: {}\n", shares.collect::<Vec<_>>().join(", "));
}

/// Bars of the median ratios, on a logarithmic scale from 1 to 100.
pub fn chart(comparisons: &[Comparison]) -> String {
    let x = |ratio: f64| 270.0 + 200.0 * ratio.max(1.0).log10();
    let bottom = 40 + 28 * comparisons.len();
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 760 {}' font-family='sans-serif' font-size='13'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='10' y='22' font-weight='bold'>How many times as fast glkiln is, as a median</text>\n",
        bottom + 26
    );
    for tick in [1.0, 3.0, 10.0, 30.0, 100.0] {
        let (x, y) = (x(tick), bottom + 16);
        svg += &format!("<path d='M{x:.0} 36V{bottom}' stroke='#ddd'/>\n");
        svg += &format!("<text x='{x:.0}' y='{y}' text-anchor='middle' fill='#555'>{tick}</text>\n");
    }
    for (comparison, top) in comparisons.iter().zip((42..).step_by(28)) {
        let Comparison { work, peer, .. } = comparison;
        let (ratio, baseline) = (comparison.median(), top + 14);
        let (start, end) = (x(1.0), x(ratio));
        svg += &format!(
            "<text x='260' y='{baseline}' text-anchor='end'>{work}, beside {peer}</text>\n\
             <path d='M{start:.0} {top}H{end:.0}v20H{start:.0}z' fill='#d9772b'/>\n\
             <text x='{:.0}' y='{baseline}'>{ratio:.1}</text>\n",
            end + 8.0
        );
    }
    svg + "</svg>\n"
}
