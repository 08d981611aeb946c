//! The jobs that a batch file lists.

use std::ops::Range;
use std::sync::Arc;

use hlslc::driver;

use super::row::Row;
use super::settings::Settings;
use super::shadermake::Config;
use crate::plan::Plan;
use crate::words::{self, CommandLine};

const MAX_JOBS: usize = 1 << 24;

/// Where a row is. Its words would take several times the memory of its text, so they are split again when needed.
struct Place {
    line: usize,
    bytes: Range<usize>,
    first_job: usize,
}

pub struct Jobs<'a> {
    pub settings: &'a Settings,
    /// Present if the rows are ShaderMake's.
    pub config: Option<Config>,
    pub count: usize,
    text: Arc<str>,
    rows: Vec<Place>,
}

impl Jobs<'_> {
    pub fn read(settings: &Settings) -> Result<Jobs<'_>, String> {
        let (path, text) = (&settings.path, words::read_text(&settings.path)?);
        let mut config = Config::of(settings, &text)?;
        let (mut rows, mut count, mut bytes) = (Vec::new(), 0_usize, 0..0);
        for (line, row) in (1..).zip(text.split_inclusive('\n')) {
            bytes = bytes.end..bytes.end + row.len();
            let fault = |reason| format!("{path}:{line}: {reason}");
            if !config.as_mut().map_or(Ok(true), |config| config.is_active(row)).map_err(fault)? {
                continue;
            }
            let row = Row::parse(row).map_err(fault)?;
            if !row.line.words.is_empty() {
                rows.push(Place { line, bytes: bytes.clone(), first_job: count });
                count = count.saturating_add(row.job_count());
            }
            if count > MAX_JOBS {
                return Err(fault(format!("a batch can have at most {MAX_JOBS} jobs")));
            }
        }
        Ok(Jobs { settings, config, count, text, rows })
    }

    fn place(&self, job: usize) -> &Place {
        &self.rows[self.rows.partition_point(|row| row.first_job <= job) - 1]
    }

    /// The jobs of each row.
    pub fn rows(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = self.rows.iter().map(|row| row.first_job);
        starts.clone().zip(starts.skip(1).chain([self.count])).map(|(start, end)| start..end)
    }

    pub fn line_number(&self, job: usize) -> usize {
        self.place(job).line
    }

    /// A message about a job's row.
    pub fn at(&self, job: usize, message: &str) -> String {
        format!("{}:{}: {message}", self.settings.path, self.line_number(job))
    }

    /// As the row has it, with one value for each permuted macro.
    pub fn own_line(&self, job: usize) -> Result<CommandLine, String> {
        let place = self.place(job);
        Ok(Row::parse(&self.text[place.bytes.clone()])?.command_line(job - place.first_job))
    }

    /// As a single run would be given it.
    pub fn whole_line(&self, job: usize) -> Result<CommandLine, String> {
        let (common, own) = (&self.settings.common, self.own_line(job)?);
        let words = match &self.config {
            Some(config) => config.translate(&common.words, &own.words)?.words,
            None if common.words.is_empty() => own.words,
            None => common.words.iter().cloned().chain(own.words).collect(),
        };
        Ok(CommandLine { words, files: [common.files.clone(), own.files].concat() })
    }
}

pub fn plan(line: &CommandLine) -> Result<Plan, String> {
    let (options, request) = driver::parse_command(&line.words)?;
    Plan::new(options, request, line.files.clone())
}
