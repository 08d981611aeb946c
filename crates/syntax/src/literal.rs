//! The values of number, character and string tokens.

use crate::ast::{ExpressionKind, FloatSuffix};

pub(crate) fn number(text: &str) -> Result<ExpressionKind, String> {
    let markers: &[u8] = if hexadecimal_digits(text).is_some() { b".pP" } else { b".eE" };
    if text.bytes().any(|byte| markers.contains(&byte)) { float(text) } else { integer(text) }
}

fn hexadecimal_digits(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

/// The value of `1.8p3`, which followed `0x`.
fn hexadecimal_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = i32::from(exponent.parse::<i16>().ok()?) - 4 * fraction.len().min(4096) as i32;
    // In two steps, so that neither factor leaves a double's range before the product does.
    Some(mantissa as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}

fn integer(text: &str) -> Result<ExpressionKind, String> {
    let (radix, rest) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        [b'0', b'0'..=b'9', ..] => (8, &text[1..]),
        _ => (10, text),
    };
    let length = rest.find(|letter: char| !letter.is_digit(radix.max(10))).unwrap_or(rest.len());
    let (digits, suffix) = rest.split_at(length);
    let (unsigned, longs) = match suffix {
        "" => (false, 0),
        _ => match suffix.to_ascii_lowercase().as_str() {
            "u" => (true, 0),
            "l" => (false, 1),
            "ll" => (false, 2),
            "ul" | "lu" => (true, 1),
            "ull" | "llu" => (true, 2),
            _ => return Err(format!("invalid suffix '{suffix}' on integer constant")),
        },
    };
    let value = u64::from_str_radix(digits, radix).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => "integer literal is too large for any integer type".to_owned(),
        _ => format!("invalid digits in integer constant '{text}'"),
    })?;
    Ok(ExpressionKind::Integer { value, unsigned, longs, decimal: radix == 10 })
}

fn float(text: &str) -> Result<ExpressionKind, String> {
    let invalid = || format!("invalid floating-point constant '{text}'");
    let (length, suffix) = match text.as_bytes() {
        [.., b'#', b'I', b'N', b'F'] => (0, FloatSuffix::None),
        [.., b'f' | b'F'] => (1, FloatSuffix::Float),
        [.., b'h' | b'H'] => (1, FloatSuffix::Half),
        [.., b'l' | b'L'] => (1, FloatSuffix::Double),
        [.., b'f' | b'F', b'1', b'6'] => (3, FloatSuffix::Bits(16)),
        [.., b'f' | b'F', b'3', b'2'] => (3, FloatSuffix::Bits(32)),
        [.., b'f' | b'F', b'6', b'4'] => (3, FloatSuffix::Bits(64)),
        _ => (0, FloatSuffix::None),
    };
    let digits = &text[..text.len() - length];
    if let Some(digits) = hexadecimal_digits(digits) {
        return Ok(ExpressionKind::Float(hexadecimal_float(digits).ok_or_else(invalid)?, suffix));
    }
    let value = match (digits, suffix) {
        ("1.#INF", _) => f64::INFINITY,
        // Rounding twice, through a double, could give the neighbouring float.
        (_, FloatSuffix::Float | FloatSuffix::Bits(32)) => digits.parse::<f32>().map_err(|_| invalid())?.into(),
        _ => digits.parse().map_err(|_| invalid())?,
    };
    Ok(ExpressionKind::Float(value, suffix))
}

/// Appends what stands between a token's quotes, with escapes decoded.
pub(crate) fn unquote(token: &str, output: &mut String) {
    let mut letters = token.get(1..token.len().saturating_sub(1)).unwrap_or("").chars().peekable();
    while let Some(letter) = letters.next() {
        if letter != '\\' {
            output.push(letter);
            continue;
        }
        let Some(escape) = letters.next() else { break };
        let mut code = |radix: u32, first: u32, most: usize| {
            let digits = std::iter::from_fn(|| letters.next_if(|digit| digit.is_digit(radix))?.to_digit(radix));
            char::from(digits.take(most).fold(first, |value, digit| value * radix + digit) as u8)
        };
        output.push(match escape {
            'a' => '\x07',
            'b' => '\x08',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0b',
            'x' => code(16, 0, 2),
            '0'..='7' => code(8, escape as u32 - '0' as u32, 2),
            other => other,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers() {
        let cases = [
            ("0x1e", "Integer { value: 30, unsigned: false, longs: 0, decimal: false }"),
            ("017uLL", "Integer { value: 15, unsigned: true, longs: 2, decimal: false }"),
            ("0.5f", "Float(0.5, Float)"),
            ("0x1.8p-1f", "Float(0.75, Float)"),
            ("1.h", "Float(1.0, Half)"),
            ("1e2L", "Float(100.0, Double)"),
            ("1.#INF", "Float(inf, None)"),
        ];
        for (text, value) in cases {
            assert_eq!(format!("{:?}", number(text).unwrap()), value, "{text}");
        }
        for text in ["1f", "09", "0x", "1.0q", "99999999999999999999"] {
            assert!(number(text).is_err(), "{text}");
        }
    }

    #[test]
    fn escapes() {
        let mut text = String::new();
        unquote(r#""a\n\x41\101\"""#, &mut text);
        assert_eq!(text, "a\nAA\"");
    }
}
