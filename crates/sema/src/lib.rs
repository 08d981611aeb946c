//! Name resolution and type checking for HLSL.
