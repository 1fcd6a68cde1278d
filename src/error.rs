//! The error type: a kind that programs can test, and a message for people.

use std::fmt;

/// The result of anything that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, in the categories of the C status codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument or option is out of range, not finite, unknown or out of place.
    InvalidArgument,
    /// The kernel is not symmetric, or has a negative minor beyond rounding.
    InvalidKernel,
    /// No set of that size has positive probability.
    Infeasible,
    /// A file could not be read.
    Io,
    /// A file's contents are malformed.
    Parse,
    /// The user's callback or plugin reported a failure.
    Callback,
    /// The progress callback asked to stop.
    Cancelled,
    /// Past a stated limit, or the memory is not there.
    TooLarge,
    /// This kernel or method cannot do that.
    Unsupported,
    /// A bug in the library.
    Internal,
}

/// A failure, with a message that says what is wrong, where, and what to do.
#[derive(Clone, thiserror::Error)]
#[error("{}", self.message(0))]
pub struct Error {
    kind: ErrorKind,
    marked: String,
}

/// Unicode reserves this code point for a program's internal use. It brackets each [`Index`].
const MARK: char = '\u{FDD0}';

/// A position (an item, row or column) inside an error message. R and Julia count from 1, so
/// the number is settled only when the message is read.
#[derive(Clone, Copy, Debug)]
pub struct Index(pub usize);

impl fmt::Display for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{MARK}{}{MARK}", self.0)
    }
}

impl Error {
    /// Makes an error. Write positions in the message as [`Index`].
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, marked: message.into() }
    }

    /// The category.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The message, with positions counted from `origin`.
    pub fn message(&self, origin: usize) -> String {
        let parts = self.marked.split(MARK).enumerate();
        parts
            .map(|(place, part)| match part.parse::<u128>() {
                Ok(index) if place % 2 == 1 => (index + origin as u128).to_string(),
                _ => part.to_owned(),
            })
            .collect()
    }

    /// Says where the error arose, in front of its message.
    pub fn within(self, place: impl fmt::Display) -> Self {
        Self::new(self.kind, format!("{place}: {}", self.marked))
    }

    /// Says what to do about the error, after its message.
    pub fn advise(self, advice: impl fmt::Display) -> Self {
        Self::new(self.kind, format!("{}; {advice}", self.marked))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind)
    }
}

/// Builds an [`Error`] from a kind and a format string.
macro_rules! failure {
    ($kind:ident, $($message:tt)+) => {
        $crate::error::Error::new($crate::error::ErrorKind::$kind, format!($($message)+))
    };
}

/// Returns an [`Error`] unless the condition holds. A comparison with NaN fails it.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::failure!($kind, $($message)+));
        }
    }};
}

pub(crate) use {ensure, failure};

/// Quotes a user's text for a message, cut short if it is long.
pub(crate) fn quoted(text: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 80;
    let text = text.as_ref();
    let shown = String::from_utf8_lossy(&text[..text.len().min(LONGEST)]);
    let shown = shown.replace(|c: char| c.is_control() || c == MARK, " ");
    format!("\"{shown}{}\"", if text.len() > LONGEST { "..." } else { "" })
}

/// What to say after an unknown name: the nearest known one if any is near, or else all of them.
pub(crate) fn suggestion<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let unknown: String = unknown.chars().take(64).flat_map(char::to_lowercase).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&unknown, &name.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => "there are none to choose from".to_owned(),
        Some(nearest) if likeness(nearest) > 0.8 => format!("did you mean {}?", quoted(nearest)),
        Some(_) => {
            let names: Vec<String> = known.iter().map(quoted).collect();
            format!("choose from {}", names.join(", "))
        }
    }
}
