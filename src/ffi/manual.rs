//! Keeps the manual's page of options equal to what the library describes.

use std::path::Path;

use super::registry::CALLS;
use crate::options::OptionInfo;
use crate::registry;

const INTRODUCTION: &str = "\
# Options

`make options-page` writes this page from the library's own descriptions.

A call refuses an unknown name, a wrong type, a value out of range and an option that cannot apply. Whole reals and
integers stand for each other, and one real stands for one a column. Every call also takes a progress callback.
";

fn table(options: &[OptionInfo]) -> String {
    if options.is_empty() {
        return "It takes no options.\n".to_owned();
    }
    let row = |info: &OptionInfo| {
        let kind = format!("{:?}", info.option_type).to_lowercase();
        let cells = [info.default_text.unwrap_or("required"), info.help]
            .map(|cell| cell.replace('|', "\\|"));
        format!("| `{}` | {kind} | {} |\n", info.name, cells.join(" | "))
    };
    format!(
        "| option | type | default | meaning |\n|---|---|---|---|\n{}",
        options.iter().map(row).collect::<String>()
    )
}

fn page() -> String {
    let mut page = format!("{INTRODUCTION}\n## Calls\n");
    let mut calls: Vec<_> =
        CALLS.iter().copied().flatten().map(|(name, options)| (name, table(options))).collect();
    while let Some((_, options)) = calls.first().cloned() {
        let alike = calls.extract_if(.., |call| call.1 == options);
        let names: Vec<String> = alike.map(|(name, _)| format!("`{name}`")).collect();
        page += &format!("\n### {}\n\n{options}", names.join(", "));
    }
    page += "\n## Kernels\n\nA required option is an argument of the kernel's own constructor.\n";
    for factory in registry::factories().into_iter().filter(|factory| !factory.name().contains('.'))
    {
        page += &format!(
            "\n### `{}`\n\n{}\n\n{}",
            factory.name(),
            factory.help(),
            table(factory.options())
        );
    }
    page
}

#[test]
fn the_options_page_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/options.md");
    if std::env::var_os("KDPP_UPDATE").is_some() {
        std::fs::write(&path, page()).unwrap();
    }
    let current = std::fs::read_to_string(path).is_ok_and(|committed| committed == page());
    assert!(current, "docs/options.md is stale; run `make options-page`");
}
