//! A writer of LLVM 3.7 bitcode.
