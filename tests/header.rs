//! The committed header, and what the shared library exports.

mod common;

use std::collections::BTreeSet;
use std::process::Command;

use common::c::{compiler, library_folder, output_of};
use common::root;

const GENERATED: &str = include_str!(concat!(env!("OUT_DIR"), "/kdpp.h"));

#[test]
fn the_committed_header_is_current() {
    let path = root().join("include/kdpp.h");
    let committed = std::fs::read_to_string(path).unwrap();
    assert!(committed == GENERATED, "include/kdpp.h is stale; run `make header`");
}

#[test]
fn the_header_compiles_as_c_and_as_cpp() {
    for (cpp, language) in [(false, "c"), (true, "c++")] {
        output_of(
            compiler(cpp)
                .args(["-fsyntax-only", "-x", language])
                .arg(root().join("include/kdpp.h")),
        );
    }
}

/// Each function of the header, and whether a comment ends on the line above it.
fn declared() -> Vec<(&'static str, bool)> {
    let lines: Vec<&str> = GENERATED.lines().collect();
    let function = |pair: &[&'static str]| {
        let (head, _) = pair[1].split_once('(')?;
        let name = head.rsplit([' ', '*']).next()?;
        let top_level = !pair[1].starts_with([' ', '/']) && !pair[1].starts_with("typedef");
        (top_level && name.starts_with("kdpp_")).then_some((name, pair[0].ends_with("*/")))
    };
    lines.windows(2).filter_map(function).collect()
}

#[test]
fn every_function_is_documented() {
    assert!(declared().contains(&("kdpp_sampler_draw", true)));
    let bare: Vec<_> = declared().into_iter().filter(|(_, documented)| !documented).collect();
    assert_eq!(bare, []);
}

#[test]
#[cfg(target_os = "linux")]
fn the_library_has_a_soname_and_exports_only_the_header() {
    let library = library_folder().join("libkdpp.so");
    assert!(output_of(Command::new("readelf").arg("-d").arg(&library)).contains("[libkdpp.so.0]"));
    let symbols = output_of(Command::new("nm").args(["-D", "--defined-only"]).arg(&library));
    let exported: BTreeSet<&str> =
        symbols.lines().filter_map(|line| line.rsplit(' ').next()).collect();
    assert_eq!(exported, declared().into_iter().map(|(name, _)| name).collect());
}
