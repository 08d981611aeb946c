//! The flags that only DXIL output heeds.

use hlslc_container::Tag;
use hlslc_interface::{BranchHint, LoopHint, Target};
use hlslc_rootsig::Version;
use hlslc_sema::LanguageVersion;

use super::{Flag, choice, flag, switch};
use crate::Options;

pub const FLAGS: &[Flag] = &[
    flag("validator-version", "<1.n>", "The validator whose encodings to use, 1.4 to 1.10", |options, values| {
        options.direct3d.validator_version = Some(choice(
            values[0],
            &[("1.4", 4), ("1.5", 5), ("1.6", 6), ("1.7", 7), ("1.8", 8), ("1.9", 9), ("1.10", 10)],
        )?);
        Ok(())
    }),
    switch("Gfa", "Avoid flow control: [flatten] where there is no attribute", |options| {
        options.default_hints = (BranchHint::Flatten, LoopHint::None);
    }),
    switch("Gfp", "Prefer flow control: [branch] and [loop] there", |options| {
        options.default_hints = (BranchHint::Branch, LoopHint::Keep);
    }),
    flag("precise-output", "<semantic>", "Make the output with this semantic precise", |options, values| {
        options.precise_semantics.push(values[0].to_owned());
        Ok(())
    }),
    flag("rootsig-define", "<macro>", "Take the root signature from a macro", |options, values| {
        options.preprocess.string_macro = Some(values[0].to_owned());
        Ok(())
    }),
    flag("force-rootsig-ver|force_rootsig_ver", "<profile>", "rootsig_1_0 or rootsig_1_1", |options, values| {
        let version = Version::from_profile(values[0]).ok_or("expected rootsig_1_0 or rootsig_1_1")?;
        options.direct3d.root_signature_version = version;
        Ok(())
    }),
    switch("Qstrip_reflect", "Leave reflection data out", |options| options.stripped_parts.push(Tag::STATISTICS)),
    switch("Qkeep_reflect_in_dxil", "Keep reflection data in the code too", |options| {
        options.direct3d.keep_reflection = true;
    }),
    switch("Qstrip_reflect_from_dxil", "", |options| options.direct3d.keep_reflection = false),
    switch("Qstrip_rootsignature", "Leave the root signature out", |options| {
        options.stripped_parts.push(Tag::ROOT_SIGNATURE)
    }),
    switch("all-resources-bound|all_resources_bound", "Promise that every resource is bound", |options| {
        options.direct3d.all_resources_bound = true;
    }),
    switch("res-may-alias|res_may_alias", "Assume that resources may overlap", |options| {
        options.direct3d.resources_may_alias = true;
    }),
    switch("flegacy-resource-reservation", "Keep the registers of unused resources, as fxc does", |options| {
        options.direct3d.legacy_resource_reservation = true;
    }),
];

/// An old profile means Shader Model 6.0, but its shaders expect the registers that fxc gave them.
pub fn note_profile(options: &mut Options, name: &str) {
    options.direct3d.legacy_profile = ["_4_0", "_4_1", "_5_0"].iter().any(|model| name.ends_with(model));
}

/// Passes on the common flags, once all are read.
pub fn finish(options: &mut Options) {
    if options.target != Target::Dxil {
        (options.default_hints, options.precise_semantics) = Default::default();
    }
    let direct3d = &mut options.direct3d;
    direct3d.disable_optimizations = !options.optimize;
    direct3d.debug_info = options.debug_info;
    direct3d.ieee_strict = options.ieee_strict;
    direct3d.lenient_unroll = options.language.version() == LanguageVersion::V2016;
    direct3d.auto_binding_space = options.auto_binding_space;
    direct3d.pack_optimized = options.pack_optimized;
    direct3d.denormals = options.denormals;
    direct3d.legacy_semantics = options.language.backwards_compatible;
    direct3d.payload_qualifiers = options.language.payload_qualifiers;
}
