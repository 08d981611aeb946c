//! A shader as C source.

use std::fmt::Write;

pub fn c_header(variable: &str, bytes: &[u8]) -> String {
    let mut text = format!("const unsigned char {variable}[] = {{\n");
    for row in bytes.chunks(16) {
        text.push(' ');
        for byte in row {
            let _ = write!(text, " 0x{byte:02x},");
        }
        text.push('\n');
    }
    text + "};\n"
}
