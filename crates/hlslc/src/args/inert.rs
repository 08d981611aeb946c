//! The flags of `dxc` that do nothing here: those that are safe to ignore, and those that are refused by name.

use super::{Flag, flag, switch};
use crate::Options;

/// With these, the output still does all that the flag promises, or the flag only tunes DXC's internals.
pub const HARMLESS: &[Flag] = &[
    switch("Vd|nologo|verbose|v|Cc|Ni|No|Lx|disable-exception-handling", "", |_| {}),
    switch("no-legacy-cbuf-layout|not_use_legacy_cbuf_load|enable_unbounded_descriptor_tables", "", |_| {}),
    switch("enable-lifetime-markers|disable-lifetime-markers|force-zero-store-lifetimes", "", |_| {}),
    switch("fdisable-loc-tracking|fnew-inlining-behavior|ignore-opt-semdefs", "", |_| {}),
    switch(
        "ffinite-math-only|fno-finite-math-only|fno-color-diagnostics|fno-diagnostics-color|fcolor-diagnostics|fdiagnostics-color",
        "",
        |_| {},
    ),
    flag("opt-enable|opt-disable|memdep-block-scan-limit|ignore-semdef", "<value>", "", |_, _| Ok(())),
    flag("opt-select", "<name> <value>", "", |_, _| Ok(())),
];

fn refuse(_: &mut Options, _: &[&str]) -> Result<(), String> {
    Err("this flag is not supported".into())
}

pub const REFUSED: &[Flag] = &[
    flag("metal", "", "", refuse),
    flag("ast-dump|ast-dump-implicit|fcgl|Odump|verify|ftime-trace|preserve-intermediate-values", "", "", refuse),
    // These belong to DXC's source rewriter.
    flag(
        "decl-global-cb|extract-entry-uniforms|global-extern-by-default|keep-user-macro|line-directive",
        "",
        "",
        refuse,
    ),
    flag("remove-unused-functions|remove-unused-globals|skip-fn-body|skip-static|unchanged", "", "", refuse),
    flag("verify=", "<prefixes>", "", refuse),
    flag("print-before-all|print-after-all|skip-serialization", "", "", refuse),
    flag("import-binding-table|binding-table-define|override-semdef", "<value>", "", refuse),
    flag("external|external-fn|print-before|print-after|ftime-trace=|ftime-trace-granularity=", "<value>", "", refuse),
];
