//! Translation of checked HLSL to the IR.
