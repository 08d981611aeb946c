//! The vocabulary of what a shader shows its host.
