//! Descriptions of options. They drive validation, messages, the bindings and the manual.

/// The type of an option's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionType {
    /// An integer, or a whole real. Flags are 0 or 1.
    Int,
    /// A real, or an integer.
    Real,
    /// Text.
    Text,
    /// A list of reals, or one real.
    Reals,
    /// A list of items.
    Items,
    /// A matrix.
    Matrix,
    /// A tree.
    Tree,
    /// A graph.
    Graph,
}

impl OptionType {
    pub(super) fn described(self) -> &'static str {
        match self {
            Self::Int => "an integer",
            Self::Real => "a real",
            Self::Text => "text",
            Self::Reals => "a list of reals",
            Self::Items => "a list of items",
            Self::Matrix => "a matrix",
            Self::Tree => "a tree",
            Self::Graph => "a graph",
        }
    }
}

/// One option that a call or kernel takes.
#[derive(Clone, Copy, Debug)]
pub struct OptionInfo {
    /// Its name.
    pub name: &'static str,
    /// Its type.
    pub option_type: OptionType,
    /// Its default, in words; `None` if it is required.
    pub default_text: Option<&'static str>,
    /// What it means.
    pub help: &'static str,
}

impl OptionInfo {
    /// An option with a default.
    pub const fn optional(
        name: &'static str,
        option_type: OptionType,
        default_text: &'static str,
        help: &'static str,
    ) -> Self {
        Self { name, option_type, default_text: Some(default_text), help }
    }

    /// An option that must be given.
    pub const fn required(name: &'static str, option_type: OptionType, help: &'static str) -> Self {
        Self { name, option_type, default_text: None, help }
    }
}

pub(crate) const THREADS: OptionInfo =
    OptionInfo::optional("threads", OptionType::Int, "1", "how many threads; 0 uses every core");

/// Joins constant tables of options into one.
macro_rules! join {
    ($($table:expr),+ $(,)?) => {{
        const TABLES: &[&[$crate::options::OptionInfo]] = &[$($table),+];
        const JOINED: [$crate::options::OptionInfo; 0 $(+ $table.len())+] = {
            let mut joined = [$crate::options::THREADS; 0 $(+ $table.len())+];
            let (mut table, mut row, mut filled) = (0, 0, 0);
            while table < TABLES.len() {
                if row < TABLES[table].len() {
                    joined[filled] = TABLES[table][row];
                    (row, filled) = (row + 1, filled + 1);
                } else {
                    (table, row) = (table + 1, 0);
                }
            }
            joined
        };
        &JOINED
    }};
}
pub(crate) use join;
