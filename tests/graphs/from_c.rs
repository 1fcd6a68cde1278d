//! The C calls, and the example.

use crate::common::c::Program;
use crate::reference::Sketch;

#[test]
fn the_c_calls_work_and_leak_nothing() {
    Program::compile("tests/c/graphs.c").run_under_valgrind(&[]);
}

#[test]
fn the_example_covers_a_path_better_than_chance() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let rows: String =
        Sketch::path(500).edges.iter().map(|(a, b, _)| format!("v{a},v{b}\n")).collect();
    std::fs::write(&file, rows).unwrap();
    let arguments: [&dyn AsRef<std::ffi::OsStr>; 4] =
        [&file.path(), &"20", &"laplacian_pinv", &"laplacian=combinatorial"];
    let output = Program::compile("examples-c/coverage.c").run(&arguments);
    assert!(
        output.starts_with("500 vertices, 499 edges, 1 components") && output.contains("has v")
    );
    let mean_distance = |name: &str| -> f64 {
        let row = output.lines().find_map(|line| line.strip_prefix(name)).unwrap();
        row.split_whitespace().next().unwrap().parse().unwrap()
    };
    assert!(mean_distance("laplacian_pinv") < 0.9 * mean_distance("uniform"), "{output}");
}
