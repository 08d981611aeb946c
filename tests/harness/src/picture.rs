//! Comparing what a test drew with a PNG file.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::resource::{Resource, Shape};

/// The targets round differently, which moves an edge by a pixel here and there.
const LEVELS_ALLOWED: u8 = 8;
const PERCENT_ALLOWED: usize = 1;

/// With `$HLSLC_TEST_REDRAW` set, writes the file instead.
pub fn compare(resource: &Resource, texels: &[u32], path: &Path) -> Result<()> {
    let Shape::Texture(texture) = resource.shape else { bail!("a picture must be a texture") };
    let drawn: Vec<u8> = texels.iter().flat_map(|texel| texel.to_le_bytes()).collect();
    if std::env::var_os("HLSLC_TEST_REDRAW").is_some() {
        let mut encoder = png::Encoder::new(File::create(path)?, texture.size[0], texture.size[1]);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::High);
        return Ok(encoder.write_header()?.write_image_data(&drawn)?);
    }
    let mut expected = vec![0; drawn.len()];
    png::Decoder::new(BufReader::new(File::open(path)?)).read_info()?.next_frame(&mut expected)?;
    let differs = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > LEVELS_ALLOWED);
    let wrong = drawn.chunks(4).zip(expected.chunks(4)).filter(differs).count();
    ensure!(100 * wrong <= PERCENT_ALLOWED * texels.len(), "{wrong} pixels differ from {}", path.display());
    Ok(())
}
