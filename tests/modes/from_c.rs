//! The C interface, and the coverage example.

use crate::common::c::Program;
use crate::common::data;

#[test]
fn the_constructors_keep_their_contract_and_are_clean_under_valgrind() {
    Program::compile("tests/c/modes.c").run_under_valgrind(&[]);
}

#[test]
fn low_frequency_covers_the_power_grid_better_than_a_uniform_sample() {
    let Some(path) = data("graphs/power.graph") else { return };
    let coverage = Program::compile("examples-c/coverage.c");
    let output = coverage.run(&[&path, &"50", &"low_frequency", &"rank=50"]);
    let worst = |name: &str| -> f64 {
        let line = output.lines().find(|line| line.starts_with(name)).unwrap();
        line.split_whitespace().nth(2).unwrap().parse().unwrap()
    };
    assert!(worst("low_frequency") < 0.9 * worst("uniform"), "{output}");
}
