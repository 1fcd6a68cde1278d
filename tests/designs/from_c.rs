//! The C interface and its example.

use crate::common::c::Program;

#[test]
fn the_c_calls_work_and_leak_nothing() {
    Program::compile("tests/c/designs.c").run_under_valgrind(&[]);
}

#[test]
fn the_example_writes_a_plan_in_two_stages() {
    let program = Program::compile("examples-c/experiment.c");
    let (first, both) = (program.run(&[&"10", &"0"]), program.run(&[&"10", &"20"]));
    assert!(both.starts_with(&first) && first.starts_with("stage,well_radius_m,"));
    let rows = csv::Reader::from_reader(both.as_bytes()).into_records().map(Result::unwrap);
    let radii = rows.map(|row| row[1].parse::<f64>().unwrap());
    let mut strata: Vec<usize> =
        radii.map(|radius| ((radius - 0.05) / 0.1 * 30.0) as usize).collect();
    strata.sort_unstable();
    assert_eq!(strata, Vec::from_iter(0..30));
}
