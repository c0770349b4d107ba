//! `--minify` for WGSL, HLSL and MSL: removes the space that no two tokens need.

pub(super) fn squeeze(text: &str) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let is_operator = |c: char| "+-*/%&|^<>=!".contains(c);
    let mut out = String::with_capacity(text.len());
    for line in text.lines() {
        if line.starts_with(['#', '/']) {
            super::lines::fresh_line(&mut out);
            out.extend([line, "\n"]);
            continue;
        }
        for word in line.split_ascii_whitespace() {
            let (before, after) =
                (out.chars().next_back().unwrap_or(' '), word.chars().next().unwrap_or(' '));
            if is_word(before) && is_word(after)
                || is_operator(before) && is_operator(after)
                || before == ':' && after == ':'
            {
                out.push(' ');
            }
            out.push_str(word);
        }
    }
    super::lines::fresh_line(&mut out);
    out
}
