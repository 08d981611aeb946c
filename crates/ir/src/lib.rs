//! The structured SSA form that both targets share.
