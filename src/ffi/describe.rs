//! Descriptions of options, as C reads them.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char};
use std::sync::{Mutex, PoisonError};

use super::boundary::c_string;
use super::convert::{borrowed, report};
use crate::options::{OptionInfo, OptionType};

/// The type of an option's value.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum kdpp_option_type {
    /// An integer or a flag.
    KDPP_OPTION_INT,
    /// A real.
    KDPP_OPTION_REAL,
    /// Text.
    KDPP_OPTION_TEXT,
    /// A list of reals.
    KDPP_OPTION_REALS,
    /// A list of items.
    KDPP_OPTION_ITEMS,
    /// A matrix.
    KDPP_OPTION_MATRIX,
    /// A tree.
    KDPP_OPTION_TREE,
    /// A graph.
    KDPP_OPTION_GRAPH,
}

impl From<OptionType> for kdpp_option_type {
    fn from(option_type: OptionType) -> Self {
        match option_type {
            OptionType::Int => Self::KDPP_OPTION_INT,
            OptionType::Real => Self::KDPP_OPTION_REAL,
            OptionType::Text => Self::KDPP_OPTION_TEXT,
            OptionType::Reals => Self::KDPP_OPTION_REALS,
            OptionType::Items => Self::KDPP_OPTION_ITEMS,
            OptionType::Matrix => Self::KDPP_OPTION_MATRIX,
            OptionType::Tree => Self::KDPP_OPTION_TREE,
            OptionType::Graph => Self::KDPP_OPTION_GRAPH,
        }
    }
}

/// One option that a kernel or a call takes.
#[repr(C)]
pub struct kdpp_option_info {
    /// Its name.
    pub name: *const c_char,
    /// What it means.
    pub help: *const c_char,
    /// Its default, in words; NULL if it is required.
    pub default_text: *const c_char,
    /// Its type.
    pub r#type: kdpp_option_type,
}

/// A call that takes options: the name that `kdpp_options_describe` knows it by, and its table.
pub(super) type Call = (&'static str, &'static [OptionInfo]);

/// The strings and tables that C has borrowed, each made once and kept for good.
struct Lent {
    texts: BTreeMap<&'static str, CString>,
    /// By the address and length of the Rust table.
    tables: BTreeMap<(usize, usize), Vec<kdpp_option_info>>,
}

// SAFETY: the tables point only into `texts`, whose strings are never changed or freed.
unsafe impl Send for Lent {}

static LENT: Mutex<Lent> = Mutex::new(Lent { texts: BTreeMap::new(), tables: BTreeMap::new() });

fn lend_from(
    texts: &mut BTreeMap<&'static str, CString>,
    text: Option<&'static str>,
) -> *const c_char {
    borrowed(text.map(|text| texts.entry(text).or_insert_with(|| c_string(text)).as_c_str()))
}

/// Static text, as a static C string.
pub(super) fn lend(text: &'static str) -> *const c_char {
    lend_from(&mut LENT.lock().unwrap_or_else(PoisonError::into_inner).texts, Some(text))
}

/// Reports a static table of options through outputs that may be NULL.
pub(super) unsafe fn lend_table(
    table: &'static [OptionInfo],
    options: *mut *const kdpp_option_info,
    count: *mut usize,
) {
    let Lent { texts, tables } = &mut *LENT.lock().unwrap_or_else(PoisonError::into_inner);
    let lent = tables.entry((table.as_ptr().addr(), table.len())).or_insert_with(|| {
        let convert = |info: &OptionInfo| kdpp_option_info {
            name: lend_from(texts, Some(info.name)),
            help: lend_from(texts, Some(info.help)),
            default_text: lend_from(texts, info.default_text),
            r#type: info.option_type.into(),
        };
        table.iter().map(convert).collect()
    });
    // SAFETY: the contract.
    unsafe {
        report(options, lent.as_ptr());
        report(count, lent.len());
    }
}
