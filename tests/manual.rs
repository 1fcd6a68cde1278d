//! The manual: its C runs, the README repeats only samples that are run, and its links lead somewhere.

mod common;

use std::fs::{read_dir, read_to_string, write};
use std::path::PathBuf;
use std::process::Command;

use common::c::{Program, output_of};
use common::root;

fn pages() -> Vec<PathBuf> {
    let docs = read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.is_file()).chain([root().join("README.md")]).collect()
}

fn samples(page: &str, language: &str) -> Vec<String> {
    let text = read_to_string(root().join(page)).unwrap();
    let opening = format!("```{language}\n");
    text.split(&opening).skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
}

/// What the fragments take for granted.
const SETTING: &str = r#"
#include "example.h"
size_t n = 40, d = 3, molecules = 4;
uint64_t seed = 1;
double rows[40 * 3], bits[4 * 1024] = {1};
kdpp_kernel *kernel;
kdpp_options *options;
kdpp_graph *graph;
kdpp_sampler *sampler;
int main(void) {
  size_t path[300];
  for (size_t i = 0; i < 300; i++) path[i] = i;
  check(kdpp_graph_from_edges(300, 299, path, path + 1, NULL, NULL, &graph));
  for (size_t i = 0; i < n * d; i++) rows[i] = (double)(i * i % 101);
  options = kdpp_options_new();
  check(kdpp_kernel_points(n, d, rows, NULL, &kernel));
"#;

/// The pages of the languages are run by their own suites.
#[test]
fn every_fragment_of_c_runs_without_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let plugin = Program::compile_plugin("examples-c/tanimoto_plugin.c", &[]);
    std::fs::copy(plugin.path(), folder.path().join("tanimoto.so")).unwrap();
    std::fs::copy(root().join("examples-c/example.h"), folder.path().join("example.h")).unwrap();
    let pages =
        pages().into_iter().filter(|page| !page.ends_with("c.md") && !page.ends_with("README.md"));
    let fragments: Vec<String> =
        pages.flat_map(|page| samples(page.to_str().unwrap(), "c")).collect();
    assert!(fragments.len() >= 5);
    for fragment in fragments {
        let source = folder.path().join("fragment.c");
        write(
            &source,
            format!("{SETTING}{{\n{fragment}}}\nfputs(kdpp_last_error(), stderr);\n}}\n"),
        )
        .unwrap();
        let program = Program::compile(source.to_str().unwrap());
        output_of(Command::new(program.path()).current_dir(folder.path()));
    }
}

#[test]
fn the_readme_repeats_samples_that_are_run() {
    for (language, page) in
        [("c", "c"), ("cpp", "c"), ("r", "r"), ("julia", "julia"), ("python", "python")]
    {
        let (shown, run) = (
            samples("README.md", language).concat(),
            samples(&format!("docs/{page}.md"), language).concat(),
        );
        assert!(!shown.is_empty(), "the README shows no {language}");
        for line in shown.lines() {
            assert!(run.contains(line.trim()), "docs/{page}.md has no line {line:?}");
        }
    }
}

#[test]
fn every_link_leads_to_a_file() {
    for page in pages() {
        let text = read_to_string(&page).unwrap();
        let prose: String = text.split("```").step_by(2).collect();
        let targets = prose.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        for target in targets.filter(|target| !target.starts_with("https://")) {
            assert!(
                page.parent().unwrap().join(target).exists(),
                "{}: no {target}",
                page.display()
            );
        }
    }
}
