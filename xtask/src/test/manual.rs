//! Takes the manual's code out of its pages, for the checks that build it.

use anyhow::{Context, Result};

/// The first fenced block in `language` that holds `words`.
pub(crate) fn block_of<'a>(page: &'a str, language: &str, words: &str) -> Result<&'a str> {
    let blocks = page.split("```").skip(1).step_by(2);
    let mut texts = blocks.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
    let found = texts.find(|text| text.contains(words));
    found.with_context(|| format!("the page has no {language} block with \"{words}\""))
}
