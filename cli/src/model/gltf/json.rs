//! A pass over the JSON text before it is parsed.

/// Two bytes of text can ask for hundreds of bytes of memory, so the file's length bounds nothing.
const MAX_OBJECTS: usize = 1 << 22;
const MAX_VALUES: usize = 1 << 25;

/// Refuses an enormous document, and respells whole numbers as integers: glTF allows an index to be
/// written `2.0` or `2e0`, and serde does not. Lines keep their numbers.
pub(super) fn prepare(json: &str) -> Result<String, String> {
    let mut prepared = String::with_capacity(json.len());
    let (mut objects, mut values) = (0, 0);
    let mut rest = json;
    while let Some(first) = rest.chars().next() {
        let is_number = first == '-' || first.is_ascii_digit();
        let length = match first {
            '"' => string_length(rest),
            _ if is_number => rest.find(|c| !matches!(c, '0'..='9' | '-' | '+' | '.' | 'e' | 'E')),
            _ => Some(first.len_utf8()),
        };
        let token;
        (token, rest) = rest.split_at(length.unwrap_or(rest.len()));
        match is_number.then(|| whole_number(token)).flatten() {
            Some(number) => prepared += &number.to_string(),
            None => prepared += token,
        }

        objects += usize::from(first == '{');
        values += usize::from(first == ',');
        if objects > MAX_OBJECTS || values > MAX_VALUES {
            return Err(format!(
                "the JSON passes the limit of {MAX_OBJECTS} objects or {MAX_VALUES} values"
            ));
        }
    }
    Ok(prepared)
}

/// With both quotes; `None` if it never ends.
fn string_length(text: &str) -> Option<usize> {
    let mut is_escaped = true;
    let end = text.bytes().position(|byte| {
        let ends = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    });
    end.map(|end| end + 1)
}

fn whole_number(token: &str) -> Option<u32> {
    let number: f64 = token.parse().ok()?;
    (f64::from(number as u32) == number).then_some(number as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_numbers_outside_strings_change() {
        let json = r#"{"é 1.0\" 2.0\\": [3.0, 5.126e3, -1.0, 0.5, 1e30, true]}"#;
        assert_eq!(
            prepare(json).unwrap(),
            r#"{"é 1.0\" 2.0\\": [3, 5126, -1.0, 0.5, 1e30, true]}"#
        );
    }

    #[test]
    fn a_flood_of_empty_objects_is_refused() {
        assert!(prepare(&"{".repeat(MAX_OBJECTS + 1)).unwrap_err().contains("4194304 objects"));
    }
}
