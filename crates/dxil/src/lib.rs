//! The DXIL back end.
