//! The flags that both targets take, other than the language's.

use hlslc_dxil::Denormals;
use hlslc_interface::{Profile, Stage, Target};
use hlslc_rootsig::Version;

use super::{Flag, choice, flag, number, switch};
use crate::Options;
use crate::encoding::Encoding;
use crate::options::{Goal, Library};

/// The minor number of the last Shader Model 6 that is supported.
pub const NEWEST_MODEL: u8 = 9;

pub const COMPILATION: &[Flag] = &[
    flag("T", "<profile>", "ps_6_0, lib_6_8, rootsig_1_1 and so on", |options, values| {
        options.goal = Some(goal(values[0])?);
        super::direct3d::note_profile(options, values[0]);
        Ok(())
    }),
    flag("E", "<name>", "The entry point (default: main)", |options, values| {
        options.entry = if values[0].is_empty() { "main" } else { values[0] }.to_owned();
        Ok(())
    }),
    switch("spirv", "Write SPIR-V instead of DXIL", |options| options.target = Target::Spirv),
    switch("Od|O0", "Optimise only as far as validity needs", |options| options.optimize = false),
    switch("O3|O2|O1", "Optimise (the default)", |options| options.optimize = true),
    switch("Gis", "Keep to IEEE arithmetic, as if all were precise", |options| options.ieee_strict = true),
    flag("denorm", "<mode>", "any, preserve or ftz", |options, values| {
        let modes = [("any", Denormals::Any), ("preserve", Denormals::Preserve), ("ftz", Denormals::FlushToZero)];
        options.denormals = Some(choice(values[0], &modes)?);
        Ok(())
    }),
    flag("auto-binding-space", "<space>", "The space or set of resources without a register", |options, values| {
        options.auto_binding_space = Some(number(values[0])?);
        Ok(())
    }),
    switch("pack-optimized|pack_optimized", "Pack stage inputs and outputs tightly", |options| {
        options.pack_optimized = true
    }),
    switch("pack-prefix-stable|pack_prefix_stable", "", |options| options.pack_optimized = false),
    flag("exports", "<names>", "What a library exports: name or new=name, joined by ;", |options, values| {
        options.library.exports.push(values[0].to_owned());
        Ok(())
    }),
    switch("export-shaders-only", "Export only entry points from a library", |options| {
        options.library.export_shaders_only = true;
    }),
    flag("default-linkage", "<linkage>", "internal or external, for a library's functions", |options, values| {
        options.library.external_by_default = Some(choice(values[0], &[("internal", false), ("external", true)])?);
        Ok(())
    }),
    switch("time-report|ftime-report", "Print the time that each phase took", |options| options.time_report = true),
];

pub const PREPROCESSOR: &[Flag] = &[
    flag("D", "<name[=value]>", "Define a macro", |options, values| {
        options.preprocess.defines.push(values[0].to_owned());
        Ok(())
    }),
    flag("I", "<directory>", "Search here for included files", |options, values| {
        options.preprocess.include_directories.push(values[0].to_owned());
        Ok(())
    }),
    switch("flegacy-macro-expansion", "Expand the operands of ## first, as fxc does", |options| {
        options.preprocess.legacy_macro_expansion = true;
    }),
    switch("ignore-line-directives", "Ignore #line", |options| options.preprocess.ignore_line_directives = true),
];

pub const DIAGNOSTICS: &[Flag] = &[
    flag("W", "[no-][error=]<name>", "Turn a warning on, off or into an error", |options, values| {
        options.report.warning_flags.push(values[0].to_owned());
        Ok(())
    }),
    switch("WX", "Treat warnings as errors", |options| options.report.warning_flags.push("error".into())),
    switch("no-warnings|w", "Show no warnings", |options| options.report.no_warnings = true),
    flag("ferror-limit=", "<count>", "Show at most this many errors (default: 50; 0 for all)", |options, values| {
        options.report.error_limit = number(values[0])? as usize;
        Ok(())
    }),
    switch("fdiagnostics-show-option", "", |options| options.report.show_flags = true),
    switch("fno-diagnostics-show-option", "", |options| options.report.show_flags = false),
    flag("encoding", "<name>", "Of text outputs: utf8 (the default), utf16, utf32 or wide", |options, values| {
        use Encoding::{Utf8, Utf16, Utf32};
        options.encoding =
            choice(values[0], &[("utf8", Utf8), ("utf16", Utf16), ("utf32", Utf32), ("wide", Encoding::WIDE)])?;
        Ok(())
    }),
    // The parser looks for this one before it starts.
    switch("Qunused-arguments", "Ignore unknown flags", |_| {}),
    switch("fno-caret-diagnostics", "", |options| options.report.show_source = false),
    flag("fdiagnostics-format=", "<format>", "clang (the default), msvc, vi or json", |options, values| {
        use hlslc_source::Format::{Clang, Json, Vi, VisualStudio};
        let formats =
            [("clang", Clang), ("msvc", VisualStudio), ("msvc-fallback", VisualStudio), ("vi", Vi), ("json", Json)];
        options.report.format = choice(&values[0].to_ascii_lowercase(), &formats)?;
        Ok(())
    }),
];

fn goal(name: &str) -> Result<Goal, String> {
    if let Some(version) = Version::from_profile(name) {
        return Ok(Goal::RootSignature(version));
    }
    let profile = Profile::parse(name).ok_or("expected a profile such as ps_6_0")?;
    let oldest = match profile.stage {
        Stage::Library => 3,
        Stage::Mesh | Stage::Amplification => 5,
        _ => 0,
    };
    match profile.model.minor {
        minor if minor < oldest => Err(format!("this stage needs Shader Model 6.{oldest} or later")),
        minor if minor > NEWEST_MODEL && name != "lib_6_x" => {
            Err(format!("Shader Models after 6.{NEWEST_MODEL} are not supported"))
        }
        _ => Ok(Goal::Shader(profile)),
    }
}

/// Checks the flags against each other.
pub fn finish(options: &mut Options) -> Result<(), String> {
    options.preprocess.warns_of_undefined = options.report.shows("undef");
    if options.library != Library::default() && !options.is_library() {
        return Err("-exports, -export-shaders-only and -default-linkage need a library profile".into());
    }
    if options.denormals.is_some() && !options.has_model(2) {
        return Err("-denorm needs Shader Model 6.2 or later".into());
    }
    if let Some(Goal::RootSignature(_)) = options.goal {
        if options.target == Target::Spirv {
            return Err("a root signature cannot be written as SPIR-V".into());
        }
        options.preprocess.string_macro = Some(options.entry.clone());
    }
    Ok(())
}

/// Gives the predefined macros their values.
pub fn describe_target(options: &mut Options) {
    const NO_STAGE: u32 = 16;
    let profile = options.profile();
    options.preprocess.target = hlslc_preprocess::Target {
        language_version: options.language.version() as u32,
        stage: profile.map_or(NO_STAGE, |profile| profile.stage as u32),
        shader_model: profile.map_or((0, 0), |profile| (6, profile.model.minor.into())),
        native_16_bit_types: options.language.native_16_bit_types,
        spirv: (options.target == Target::Spirv).then(|| (1, options.vulkan.environment.spirv_minor())),
    };
}
