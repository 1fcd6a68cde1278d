//! The options for making and reading a graph.

use crate::error::{Result, ensure};
use crate::options::{OptionInfo, OptionType, Options, Value, join};
use crate::work::Control;

/// What the numbers on edges mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WeightIs {
    /// Larger is closer.
    #[default]
    Strength,
    /// Larger is farther: the weight is the reciprocal.
    Length,
}

/// The weight of an edge that is listed more than once, in either direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Repeats {
    /// The largest of its weights.
    #[default]
    Max,
    /// Their sum.
    Sum,
    /// Their mean.
    Mean,
}

/// How a list of edges becomes a graph.
#[derive(Clone, Debug, Default)]
pub struct EdgeOptions {
    /// What the numbers on edges mean.
    pub weight_is: WeightIs,
    /// How repeated edges merge.
    pub repeats: Repeats,
    /// Progress.
    pub control: Control,
}

impl EdgeOptions {
    /// The same options by name.
    pub const OPTIONS: &[OptionInfo] = &[
        OptionInfo::optional(
            "weight_is",
            OptionType::Text,
            "strength",
            "strength (larger is closer) or length (the weight is 1/w)",
        ),
        OptionInfo::optional(
            "repeats",
            OptionType::Text,
            "max",
            "the weight of an edge listed twice, in either direction: max, sum or mean",
        ),
    ];

    /// Converts options by name.
    pub fn from_options(options: &Options) -> Result<Self> {
        options.check("a graph made from edges", Self::OPTIONS)?;
        Self::among(options)
    }

    fn among(options: &Options) -> Result<Self> {
        let meanings = [("strength", WeightIs::Strength), ("length", WeightIs::Length)];
        let merges = [("max", Repeats::Max), ("sum", Repeats::Sum), ("mean", Repeats::Mean)];
        Ok(Self {
            weight_is: options.choice("weight_is", &meanings)?.unwrap_or_default(),
            repeats: options.choice("repeats", &merges)?.unwrap_or_default(),
            control: options.control()?,
        })
    }
}

/// A graph's file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One edge a row.
    EdgeList,
    /// Matrix Market, as coordinates or as an array.
    MatrixMarket,
    /// METIS: one vertex a line, with its neighbours.
    Metis,
}

/// Where a file keeps its weights.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum WeightColumn {
    /// The column named `weight`, or the third of a file without a header, if there is one.
    #[default]
    Auto,
    /// Every edge has weight 1.
    None,
    /// The column with this name.
    Named(String),
    /// The column with this number, from 1.
    Numbered(usize),
}

/// The options of [`Graph::read`](super::Graph::read).
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The format; `None` goes by the first line and the file's name.
    pub format: Option<Format>,
    /// Whether an edge list has a header; `None` goes by its first rows.
    pub header: Option<bool>,
    /// Where the weights are.
    pub weight_column: WeightColumn,
    /// How the edges become a graph.
    pub edges: EdgeOptions,
}

impl ReadOptions {
    /// The same options by name.
    pub const OPTIONS: &[OptionInfo] = join!(
        &[
            OptionInfo::optional("format", OptionType::Text, "auto", "edges, mtx or metis"),
            OptionInfo::optional(
                "header",
                OptionType::Int,
                "from the first rows",
                "whether an edge list has a header: 0 or 1"
            ),
            OptionInfo::optional(
                "weight_column",
                OptionType::Text,
                "the column named weight, or the third if there is no header",
                "the column of weights: a name, a number from 1, or none"
            ),
        ],
        EdgeOptions::OPTIONS
    );

    /// Converts options by name. `weight_column` may be text or an integer.
    pub fn from_options(options: &Options) -> Result<Self> {
        options.check_names("a graph's reader", Self::OPTIONS)?;
        let formats = [
            ("auto", None),
            ("edges", Some(Format::EdgeList)),
            ("edge_list", Some(Format::EdgeList)),
            ("mtx", Some(Format::MatrixMarket)),
            ("matrix_market", Some(Format::MatrixMarket)),
            ("metis", Some(Format::Metis)),
        ];
        let weight_column = match options.get("weight_column") {
            None => WeightColumn::Auto,
            Some(Value::Text(text)) if text == "none" => WeightColumn::None,
            Some(Value::Text(text)) => text
                .parse()
                .map_or_else(|_| WeightColumn::Named(text.clone()), WeightColumn::Numbered),
            Some(_) => WeightColumn::Numbered(options.count("weight_column")?.unwrap_or(0)),
        };
        ensure!(
            weight_column != WeightColumn::Numbered(0),
            InvalidArgument,
            "option \"weight_column\" counts columns from 1, so it cannot be 0"
        );
        Ok(Self {
            format: options.choice("format", &formats)?.flatten(),
            header: options.flag("header")?,
            weight_column,
            edges: EdgeOptions::among(options)?,
        })
    }
}
