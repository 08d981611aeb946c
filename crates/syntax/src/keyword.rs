//! The words that the grammar gives a meaning to.

use crate::ast::Modifiers;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keyword {
    /// An ordinary identifier.
    None,
    Modifier,
    /// A modifier that is also a legal name, such as `sample`.
    SoftModifier,
    /// A C++ keyword that HLSL sets aside and does not use.
    Reserved,
    Break,
    Case,
    Cbuffer,
    Class,
    Continue,
    DeclType,
    Default,
    Discard,
    Do,
    Else,
    Enum,
    False,
    For,
    If,
    Interface,
    Namespace,
    Operator,
    PackOffset,
    Register,
    Return,
    SamplerState,
    SizeOf,
    StaticAssert,
    Struct,
    Switch,
    Tbuffer,
    Technique,
    Template,
    This,
    True,
    TypeName,
    Using,
    While,
}

impl Keyword {
    pub(crate) fn of(text: &str, year: u16) -> Keyword {
        use Keyword::*;
        match text {
            "break" => Break,
            "case" => Case,
            "cbuffer" => Cbuffer,
            "class" => Class,
            "continue" => Continue,
            "__decltype" => DeclType,
            "default" => Default,
            "discard" => Discard,
            "do" => Do,
            "else" => Else,
            "enum" if year >= 2017 => Enum,
            "false" => False,
            "for" => For,
            "if" => If,
            "interface" => Interface,
            "namespace" => Namespace,
            "operator" if year >= 2021 => Operator,
            "packoffset" => PackOffset,
            "register" => Register,
            "return" => Return,
            "sampler_state" => SamplerState,
            "sizeof" => SizeOf,
            "_Static_assert" => StaticAssert,
            "static_assert" if year > 2021 => StaticAssert,
            "struct" => Struct,
            "switch" => Switch,
            "tbuffer" => Tbuffer,
            "technique" | "Technique" | "technique10" | "technique11" => Technique,
            "template" if year >= 2021 => Template,
            "this" => This,
            "true" => True,
            "typename" if year >= 2021 => TypeName,
            "using" => Using,
            "while" => While,
            "asm" | "catch" | "char" | "const_cast" | "delete" | "dynamic_cast" | "enum" | "explicit" | "friend"
            | "goto" | "long" | "mutable" | "new" | "operator" | "private" | "protected" | "public"
            | "reinterpret_cast" | "short" | "signed" | "static_cast" | "template" | "throw" | "try" | "typeid"
            | "typename" | "union" | "virtual" => Reserved,
            "center" | "globallycoherent" | "reordercoherent" | "precise" | "sample" | "indices" | "vertices"
            | "primitives" | "payload" | "export" | "point" | "line" | "triangle" | "lineadj" | "triangleadj" => {
                SoftModifier
            }
            _ if Modifiers::from_spelling(text).is_some() => Modifier,
            _ => None,
        }
    }
}
