use crate::Json;

/// What an unquoted scalar means to kubectl, unless it is text: `yes` is true and `0644` is octal.
pub(super) fn resolve(text: &str) -> Option<Json> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Json::Null),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Some(true.into())
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Some(false.into())
        }
        _ => number(text),
    }
}

fn number(text: &str) -> Option<Json> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let digits = unsigned.replace('_', "");
    let sign = if text.starts_with('-') { -1 } else { 1 };
    for (prefix, radix) in [("0x", 16), ("0b", 2), ("0o", 8), ("0", 8), ("", 10)] {
        if let Some(rest) = digits.strip_prefix(prefix)
            && !rest.starts_with(['+', '-'])
            && let Ok(value) = i64::from_str_radix(rest, radix)
        {
            return Some(Json::Int(sign * value));
        }
    }
    let value = digits.parse::<f64>().ok().filter(|value| value.is_finite())?;
    Some(Json::Float(sign as f64 * value))
}
