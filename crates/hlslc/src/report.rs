//! Which diagnostics are shown, and as what: the `-W` flags, `#pragma dxc diagnostic` and the error limit.

mod warnings;

use hlslc_preprocess::WarningPragma;
use hlslc_source::{Diagnostic, Diagnostics, Format, Interner, Severity, SourceMap, Span, Style, render};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Off,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ReportOptions {
    /// What followed each `-W`, in order.
    pub warning_flags: Vec<String>,
    pub no_warnings: bool,
    /// Zero for no limit.
    pub error_limit: usize,
    pub format: Format,
    pub show_flags: bool,
    pub show_source: bool,
}

impl Default for ReportOptions {
    fn default() -> Self {
        ReportOptions {
            warning_flags: Vec::new(),
            no_warnings: false,
            error_limit: 50,
            format: Format::default(),
            show_flags: true,
            show_source: true,
        }
    }
}

/// Whether the flag's or pragma's `group` is, or holds, the warning.
fn covers(group: &str, severity: Severity) -> bool {
    match severity {
        Severity::Error => false,
        Severity::Warning(name) | Severity::Advice(name) => group == "everything" || warnings::is_in(name, group),
    }
}

impl ReportOptions {
    fn level(&self, severity: Severity, pragma: Option<Level>) -> Level {
        let (Severity::Warning(name) | Severity::Advice(name)) = severity else { return Level::Error };
        let mut is_on = warnings::default_level(name) != Level::Off;
        let mut is_error = (warnings::default_level(name) == Level::Error).then_some(true);
        let (mut all_are_errors, is_dxcs) = (false, matches!(severity, Severity::Warning(_)));
        for flag in &self.warning_flags {
            let (flag, wanted) = flag.strip_prefix("no-").map_or((flag.as_str(), true), |rest| (rest, false));
            match flag.strip_prefix("error") {
                Some("") => all_are_errors = wanted && is_dxcs,
                Some(rest)
                    if rest
                        .strip_prefix(['=', '-'])
                        .is_some_and(|group| group == name || is_dxcs && covers(group, severity)) =>
                {
                    is_error = Some(wanted);
                    is_on |= wanted;
                }
                _ if covers(flag, severity) => is_on = wanted,
                _ => {}
            }
        }
        if let Some(level) = pragma {
            (is_on, is_error) = (level != Level::Off, (level == Level::Error).then_some(true));
        }
        match is_error {
            _ if !is_on => Level::Off,
            Some(true) => Level::Error,
            _ if self.no_warnings => Level::Off,
            None if all_are_errors => Level::Error,
            _ => Level::Warning,
        }
    }

    pub fn shows(&self, name: &'static str) -> bool {
        self.level(Severity::Advice(name), None) != Level::Off
    }
}

/// What the pragmas say from one place in the source on.
struct Region {
    from: Vec<u32>,
    /// The latest setting in force, as an index into [`Report::settings`].
    setting: Option<usize>,
}

struct Setting {
    group: String,
    level: Level,
    previous: Option<usize>,
}

/// The text of a compilation's diagnostics, gathered phase by phase.
pub(crate) struct Report<'a> {
    options: &'a ReportOptions,
    regions: Vec<Region>,
    settings: Vec<Setting>,
    gathered: usize,
    /// An unrolled loop or a template can raise the same complaint many times.
    shown: FxHashSet<(Span, String)>,
    errors: usize,
    pub text: String,
    pub list: Vec<crate::Diagnostic>,
}

impl<'a> Report<'a> {
    pub fn new(options: &'a ReportOptions) -> Report<'a> {
        let (regions, settings, shown, text) = Default::default();
        Report { options, regions, settings, gathered: 0, shown, errors: 0, text, list: Vec::new() }
    }

    pub fn obey_pragmas(&mut self, pragmas: &[(Span, WarningPragma)], map: &SourceMap) {
        let (mut setting, mut pushed) = (None, Vec::new());
        for (span, pragma) in pragmas {
            let mut set = |group: &str, level| {
                self.settings.push(Setting { group: group.to_owned(), level, previous: setting });
                Some(self.settings.len() - 1)
            };
            setting = match pragma {
                WarningPragma::Push => {
                    pushed.push(setting);
                    setting
                }
                WarningPragma::Pop => pushed.pop().unwrap_or(setting),
                WarningPragma::Ignore(group) => set(group, Level::Off),
                WarningPragma::Warn(group) => set(group, Level::Warning),
                WarningPragma::Error(group) => set(group, Level::Error),
            };
            self.regions.push(Region { from: map.reading_order(*span), setting });
        }
    }

    /// Whether a flag or a pragma may turn on a warning that is off by default.
    pub fn enables_optional_warnings(&self) -> bool {
        let may_enable = |flag: &String| !flag.starts_with("no-") && flag != "error";
        if self.settings.is_empty() && !self.options.warning_flags.iter().any(may_enable) {
            return false;
        }
        warnings::off_by_default().map(Severity::Warning).any(|severity| {
            self.options.level(severity, None) != Level::Off
                || self.settings.iter().any(|setting| setting.level != Level::Off && covers(&setting.group, severity))
        })
    }

    fn level(&self, diagnostic: &Diagnostic, map: &SourceMap) -> Level {
        if diagnostic.spares_macros && map.is_in_macro(diagnostic.span) {
            return Level::Off;
        }
        let severity = diagnostic.severity;
        if self.regions.is_empty() {
            return self.options.level(severity, None);
        }
        let place = map.reading_order(diagnostic.span);
        let started = &self.regions[..self.regions.partition_point(|region| region.from <= place)];
        let latest = started.last().and_then(|region| region.setting);
        let in_force = std::iter::successors(latest, |&index| self.settings[index].previous);
        let pragma = in_force.map(|index| &self.settings[index]).find(|setting| match severity {
            // A pragma that makes a group errors must not reach what DXC lacks.
            Severity::Advice(name) if setting.level == Level::Error => setting.group == name,
            _ => covers(&setting.group, severity),
        });
        self.options.level(severity, pragma.map(|setting| setting.level))
    }

    /// Takes in what has been reported since the last call. Returns whether compilation may go on.
    pub fn gather(&mut self, diagnostics: &Diagnostics, map: &SourceMap, names: &Interner) -> bool {
        let error_limit = self.options.error_limit;
        let levels = diagnostics.list()[self.gathered..].iter().map(|it| (it, self.level(it, map)));
        let mut visible: Vec<_> = levels.filter(|&(_, level)| level != Level::Off).collect();
        // Several passes find the warnings. Errors keep their order, since the first may be the cause of the rest.
        if !diagnostics.has_errors() {
            visible.sort_by_cached_key(|(diagnostic, _)| map.reading_order(diagnostic.span));
        }
        for (diagnostic, level) in visible {
            if !self.shown.insert((diagnostic.span, diagnostic.message.clone())) {
                continue;
            }
            self.errors += usize::from(level == Level::Error);
            if error_limit != 0 && self.errors > error_limit {
                let last = Diagnostic::error(Span::NONE, "too many errors; -ferror-limit=0 shows them all");
                self.add(&last, Level::Error, map, names);
                break;
            }
            self.add(diagnostic, level, map, names);
        }
        self.gathered = diagnostics.list().len();
        self.errors == 0
    }

    fn add(&mut self, diagnostic: &Diagnostic, level: Level, map: &SourceMap, names: &Interner) {
        let ReportOptions { format, show_flags: show_flag, show_source, .. } = *self.options;
        let severity = if level == Level::Error { crate::Severity::Error } else { crate::Severity::Warning };
        let placed = crate::Diagnostic::new(diagnostic, severity, map, names);
        self.text += &match format {
            Format::Json => placed.to_json() + "\n",
            _ => render(
                diagnostic,
                Style { format, promoted: level == Level::Error, show_flag, show_source },
                map,
                names,
            ),
        };
        self.list.push(placed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn level(flags: &[&str], severity: Severity) -> Level {
        let warning_flags = flags.iter().map(|&flag| flag.to_owned()).collect();
        ReportOptions { warning_flags, ..ReportOptions::default() }.level(severity, None)
    }

    #[test]
    fn advice_is_an_error_only_by_its_own_name() {
        let advice = Severity::Advice("unset-value");
        assert_eq!(level(&["error"], Severity::Warning("conversion")), Level::Error);
        assert_eq!(level(&["error", "error=everything"], advice), Level::Warning);
        assert_eq!(level(&["error=unset-value"], advice), Level::Error);
        assert_eq!(level(&["no-unset-value"], advice), Level::Off);
    }
}
