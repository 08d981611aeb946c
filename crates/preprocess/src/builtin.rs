//! The macros that exist before the first line: DXC's predefined ones, `-D`, and those that compute their value.

use std::fmt::Write;

use hlslc_source::{Interner, Span, Symbol};
use smallvec::SmallVec;

use crate::macros::{Form, Macros};
use crate::state::Preprocessor;
use crate::token::{quote, spell};
use crate::{Options, Token, TokenKind};

/// What the predefined macros tell a shader about its compilation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Target {
    /// The year, with 2029 for 202x.
    pub language_version: u32,
    /// DXIL's number for the kind of shader.
    pub stage: u32,
    pub shader_model: (u32, u32),
    pub native_16_bit_types: bool,
    /// The version of SPIR-V, if that is the output.
    pub spirv: Option<(u32, u32)>,
}

/// The versions are those of the DXC release whose behaviour is matched, which also passes itself off as Clang and GCC.
const FIXED_MACROS: &str = "\
#define __HLSLC__ 1
#define __hlsl_dx_compiler 1
#define __DXC_VERSION_MAJOR 1
#define __DXC_VERSION_MINOR 9
#define __DXC_VERSION_RELEASE 0
#define __DXC_VERSION_COMMITS 0
#define __clang__ 1
#define __clang_major__ 3
#define __clang_minor__ 7
#define __clang_patchlevel__ 0
#define __llvm__ 1
#define __GNUC__ 4
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 1
#define __LITTLE_ENDIAN__ 1
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __SHADER_STAGE_PIXEL 0
#define __SHADER_STAGE_VERTEX 1
#define __SHADER_STAGE_GEOMETRY 2
#define __SHADER_STAGE_HULL 3
#define __SHADER_STAGE_DOMAIN 4
#define __SHADER_STAGE_COMPUTE 5
#define __SHADER_STAGE_LIBRARY 6
#define __SHADER_STAGE_MESH 13
#define __SHADER_STAGE_AMPLIFICATION 14
";

/// The directives that are read before the main file.
pub(crate) fn predefined_text(options: &Options) -> String {
    let mut text = FIXED_MACROS.to_owned();
    let mut define = |name: &str, value: u32| {
        let _ = writeln!(text, "#define {name} {value}");
    };
    let target = &options.target;
    define("__HLSL_VERSION", target.language_version);
    define("__SHADER_TARGET_STAGE", target.stage);
    define("__SHADER_TARGET_MAJOR", target.shader_model.0);
    define("__SHADER_TARGET_MINOR", target.shader_model.1);
    if target.native_16_bit_types {
        define("__HLSL_ENABLE_16_BIT", 1);
    }
    if let Some((major, minor)) = target.spirv {
        define("__spirv__", 1);
        define("__SPIRV_MAJOR_VERSION__", major);
        define("__SPIRV_MINOR_VERSION__", minor);
    }
    for definition in &options.defines {
        let definition = definition.lines().next().unwrap_or("");
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        // The comment keeps a final backslash from joining the next definition to this one.
        let _ = writeln!(text, "#define {name} {value}{}", if value.trim_end().ends_with('\\') { "/**/" } else { "" });
    }
    text
}

/// Names that mean something to the preprocessor without being macros.
pub(crate) struct Words {
    pub defined: Symbol,
    pub va_args: Symbol,
    pub va_opt: Symbol,
}

impl Words {
    pub fn new(names: &mut Interner) -> Words {
        Words {
            defined: names.intern("defined"),
            va_args: names.intern("__VA_ARGS__"),
            va_opt: names.intern("__VA_OPT__"),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Builtin {
    Line,
    File,
    BaseFile,
    Counter,
    IncludeLevel,
    /// A fixed string, so that output never depends on the clock.
    Clock(&'static str),
    Pragma,
    HasInclude,
    HasFeature,
    /// Asks after one of Clang's own extensions.
    HasNothing,
}

pub(crate) fn builtin_macros(names: &mut Interner) -> Macros {
    let mut macros = Macros::default();
    for (name, builtin) in [
        ("__LINE__", Builtin::Line),
        ("__FILE__", Builtin::File),
        ("__BASE_FILE__", Builtin::BaseFile),
        ("__COUNTER__", Builtin::Counter),
        ("__INCLUDE_LEVEL__", Builtin::IncludeLevel),
        ("__DATE__", Builtin::Clock("Jan  1 1970")),
        ("__TIME__", Builtin::Clock("00:00:00")),
        ("__TIMESTAMP__", Builtin::Clock("Thu Jan  1 00:00:00 1970")),
        ("_Pragma", Builtin::Pragma),
        ("__has_include", Builtin::HasInclude),
        ("__has_feature", Builtin::HasFeature),
        ("__has_extension", Builtin::HasFeature),
        ("__has_builtin", Builtin::HasNothing),
        ("__has_attribute", Builtin::HasNothing),
        ("__has_cpp_attribute", Builtin::HasNothing),
        ("__has_warning", Builtin::HasNothing),
    ] {
        macros.define(names.intern(name), Form::Builtin(builtin), Span::NONE, 0..0);
    }
    macros
}

impl Preprocessor<'_> {
    /// Returns false if the name is to be left as it is.
    pub fn expand_builtin(&mut self, builtin: Builtin, name: Token) -> bool {
        let number = |value: u32| (TokenKind::Number, value.to_string());
        let string = |text: &str| (TokenKind::String, quote(text));
        let place = if name.span.expansion() == 0 { name.span } else { self.call_end };
        let (kind, text) = match builtin {
            Builtin::Line => number(self.map.locate(place).map_or(0, |location| location.line)),
            Builtin::File => string(self.map.locate(place).map_or("", |location| location.file)),
            Builtin::BaseFile => {
                self.log.unrepeatable += 1;
                string(&self.includers.first().unwrap_or(&self.file).path)
            }
            Builtin::Counter => {
                self.counter += 1;
                number(self.counter - 1)
            }
            Builtin::IncludeLevel => {
                self.log.unrepeatable += 1;
                number(self.includers.len() as u32)
            }
            Builtin::Clock(text) => string(text),
            // In an argument it waits for the rescan, so that it takes effect where the argument is put.
            Builtin::Pragma if self.nesting > 0 => return false,
            Builtin::Pragma => {
                if let Some(operand) = self.builtin_operand(name) {
                    self.pragma_operator(name.span, &operand);
                }
                return true;
            }
            Builtin::HasInclude | Builtin::HasFeature | Builtin::HasNothing => {
                let answer = self.builtin_operand(name).is_some_and(|operand| match builtin {
                    Builtin::HasInclude => self.has_include(name.span, &operand),
                    Builtin::HasFeature => self.has_feature(&spell(&operand, self.names)),
                    _ => false,
                });
                number(u32::from(answer))
            }
        };
        self.pending.push(Token { kind, text: self.names.intern(&text), ..name });
        true
    }

    fn has_feature(&self, feature: &str) -> bool {
        feature == "hlsl_vk_buffer_pointer" && self.options.target.spirv.is_some()
    }

    fn builtin_operand(&mut self, name: Token) -> Option<Vec<Token>> {
        if !self.next_is_left_paren() {
            self.error(name.span, format!("expected '(' after '{}'", self.names.text(name.text)));
            return None;
        }
        let mut tokens = Vec::new();
        self.read_parenthesised(name, 0, &mut tokens, &mut SmallVec::new())?;
        Some(tokens)
    }
}
