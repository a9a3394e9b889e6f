//! Times and sizes, as flags and settings write them.

use std::time::Duration;

pub(crate) fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    match text.strip_suffix('s').unwrap_or(text).parse::<f64>() {
        Ok(seconds) if seconds > 0.0 => {
            Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => Err("expected a number of seconds above zero, such as 30 or 0.5, or `inf`"),
    }
}

/// K, M and G are powers of 1,024, as for `ulimit` and container limits.
pub(crate) fn parse_size(text: &str) -> Result<usize, &'static str> {
    match parse_size::Config::new().with_binary().parse_size(text) {
        Ok(bytes) if bytes >= 1 << 20 => Ok(usize::try_from(bytes).unwrap_or(usize::MAX)),
        _ => Err("expected a size of at least 1M, with its unit, such as 512M or 4G"),
    }
}
