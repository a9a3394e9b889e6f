//! Mutations that keep a file well-formed, so that most inputs get past the parser.

use fastrand::Rng;

/// For `fuzz_mutator!`: half of the time a line or a quoted word changes, and else any bytes.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    if rng.bool() {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    let changed = match rng.bool() {
        true => move_a_line(&data[..size], &mut rng),
        false => copy_a_quoted_word(&data[..size], &mut rng),
    };
    let size = changed.len().min(max_size);
    data[..size].copy_from_slice(&changed[..size]);
    size
}

/// Removes, copies or moves it.
fn move_a_line(text: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut lines: Vec<&[u8]> = text.split(|&byte| byte == b'\n').collect();
    let from = rng.usize(..lines.len());
    let line = if rng.bool() {
        lines.remove(from)
    } else {
        lines[from]
    };
    if rng.bool() {
        lines.insert(rng.usize(..=lines.len()), line);
    }
    lines.join(&b'\n')
}

/// Over another, which is how an arc gets another end, or a node another kind.
fn copy_a_quoted_word(text: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut parts: Vec<&[u8]> = text.split(|&byte| byte == b'"').collect();
    if parts.len() > 2 {
        let [from, to] = [(); 2].map(|()| rng.usize(..parts.len() / 2) * 2 + 1);
        parts[to] = parts[from];
    }
    parts.join(&b'"')
}
