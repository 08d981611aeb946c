//! The 32-bit words that a header gives or expects.

use anyhow::{Context, Result, ensure};

use crate::resource::Register;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Bits(u32),
    Float(f32),
    /// `~1.5`: within a thousandth, or a thousandth of the value if that is more.
    Near(f32),
    /// `_`.
    Any,
    /// One half of `&u1`, the device address of a buffer.
    Address {
        of: Register,
        is_high: bool,
    },
}

/// Reads words such as `7 -1 0xff 1.5 0*4`.
pub fn values(words: &[&str]) -> Result<Vec<Value>> {
    let mut values = Vec::new();
    for word in words {
        if let Some(register) = word.strip_prefix('&') {
            let of = Register::parse(register).with_context(|| format!("'{word}' names no register"))?;
            values.extend([false, true].map(|is_high| Value::Address { of, is_high }));
        } else {
            let (text, count) = word.split_once('*').unwrap_or((word, "1"));
            let value = Value::parse(text).with_context(|| format!("'{word}' is not a value"))?;
            values.extend(std::iter::repeat_n(value, count.parse()?));
        }
    }
    Ok(values)
}

impl Value {
    fn parse(text: &str) -> Option<Value> {
        Some(if text == "_" {
            Value::Any
        } else if let Some(float) = text.strip_prefix('~') {
            Value::Near(float.parse().ok()?)
        } else if let Some(digits) = text.strip_prefix("0x") {
            Value::Bits(u32::from_str_radix(digits, 16).ok()?)
        } else if text.contains('.') {
            Value::Float(text.parse().ok()?)
        } else {
            Value::Bits(text.parse().ok().or_else(|| text.parse().ok().map(i32::cast_unsigned))?)
        })
    }

    fn accepts(self, bits: u32) -> bool {
        match self {
            Value::Bits(expected) => bits == expected,
            Value::Float(expected) => f32::from_bits(bits) == expected,
            Value::Near(expected) => (f32::from_bits(bits) - expected).abs() <= 1e-3 * expected.abs().max(1.0),
            Value::Any => true,
            Value::Address { .. } => false,
        }
    }

    fn describe_mismatch(self, index: usize, bits: u32) -> String {
        match self {
            Value::Float(expected) | Value::Near(expected) => {
                format!("[{index}] is {:?}, not {expected:?}", f32::from_bits(bits))
            }
            Value::Bits(expected) => {
                format!("[{index}] is {} ({bits:#x}), not {}", bits.cast_signed(), expected.cast_signed())
            }
            other => format!("[{index}] cannot be expected to be {other:?}"),
        }
    }
}

pub fn compare(expected: &[Value], actual: &[u32]) -> Result<()> {
    ensure!(expected.len() == actual.len(), "there are {} words, not {}", actual.len(), expected.len());
    let wrong = expected.iter().zip(actual).enumerate().filter(|(_, (value, bits))| !value.accepts(**bits));
    let wrong: Vec<_> = wrong.map(|(index, (value, &bits))| value.describe_mismatch(index, bits)).collect();
    ensure!(wrong.is_empty(), "{}", wrong.join("; "));
    Ok(())
}

pub fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks::<4>().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}
