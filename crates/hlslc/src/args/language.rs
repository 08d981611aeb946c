//! The flags that change what HLSL means.

use hlslc_interface::Profile;
use hlslc_sema::LanguageVersion::{self, V202x, V2016, V2017, V2018, V2021};

use super::{Flag, choice, flag, switch};
use crate::Options;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Language {
    version: Option<LanguageVersion>,
    pub native_16_bit_types: bool,
    row_major: bool,
    column_major: bool,
    pub backwards_compatible: bool,
    pub payload_qualifiers: Option<bool>,
}

impl Language {
    pub fn version(&self) -> LanguageVersion {
        self.version.unwrap_or(if self.backwards_compatible { V2016 } else { V2021 })
    }
}

pub const FLAGS: &[Flag] = &[
    flag("HV", "<version>", "2016, 2017, 2018, 2021 (the default) or 202x", |options, values| {
        let versions = [("2016", V2016), ("2017", V2017), ("2018", V2018), ("2021", V2021), ("202x", V202x)];
        options.language.version = Some(choice(values[0], &versions)?);
        Ok(())
    }),
    switch("enable-16bit-types", "Make half and the min16 types 16 bits wide", |options| {
        options.language.native_16_bit_types = true;
    }),
    switch("Zpr", "Store matrices by row", |options| options.language.row_major = true),
    switch("Zpc", "Store matrices by column (the default)", |options| options.language.column_major = true),
    switch("Gec", "Accept Direct3D 9's forms", |options| options.language.backwards_compatible = true),
    switch("Ges", "", |_| {}),
    switch("enable-payload-qualifiers", "Use payload access qualifiers (the default from 6.7)", |options| {
        options.language.payload_qualifiers = Some(true);
    }),
    switch("disable-payload-qualifiers", "", |options| options.language.payload_qualifiers = Some(false)),
];

/// Checks the flags against each other, once all are read.
pub fn finish(options: &mut Options) -> Result<(), String> {
    let language = &options.language;
    let fault = if language.row_major && language.column_major {
        "-Zpr and -Zpc cannot be used together"
    } else if language.backwards_compatible && language.version() > V2016 {
        "-Gec needs -HV 2016"
    } else if language.native_16_bit_types && (language.version() < V2018 || !options.has_model(2)) {
        "-enable-16bit-types needs Shader Model 6.2 and HLSL 2018, or later"
    } else if language.payload_qualifiers == Some(true) && !options.has_model(6) {
        "-enable-payload-qualifiers needs Shader Model 6.6 or later"
    } else {
        return Ok(());
    };
    Err(fault.into())
}

pub fn sema_options(options: &Options, profile: Profile) -> hlslc_sema::Options {
    let language = &options.language;
    let mut sema = hlslc_sema::Options::new(options.target, profile);
    sema.version = language.version();
    sema.native_16bit_types = language.native_16_bit_types;
    sema.row_major = language.row_major;
    sema.backwards_compatible = language.backwards_compatible;
    sema.payload_qualifiers = language.payload_qualifiers.unwrap_or(sema.payload_qualifiers);
    sema
}
