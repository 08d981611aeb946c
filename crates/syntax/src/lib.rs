//! The HLSL parser and its untyped tree.
