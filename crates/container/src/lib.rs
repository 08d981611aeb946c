//! DXContainer parts and their digest.
