//! Prints the shader that the build script compiled.

const SHADER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/glow.spv"));

fn main() {
    println!("{SHADER:02x?}");
}
