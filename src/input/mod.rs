//! What every reader needs: a file's text, positions in it, and its rows.

pub(crate) mod table;
mod text;

pub(crate) use text::Text;
