//! The C interface and the examples.

use crate::common::c::Program;

#[test]
fn the_c_interface_works_without_leaks() {
    Program::compile("tests/c/lecture.c").run_under_valgrind(&[]);
}

#[test]
fn the_basket_example_takes_each_item_from_another_shelf() {
    let program = Program::compile("examples-c/baskets.c");
    let output = program.run(&[]);
    let last = output.lines().last().unwrap().split(' ');
    let mut shelves =
        Vec::from_iter(last.filter_map(|word| Some((word.parse::<usize>().ok()? - 1) / 6)));
    shelves.sort_unstable();
    shelves.dedup();
    assert!(shelves.len() == 4 && output.contains(", converged"), "{output}");

    let file = tempfile::NamedTempFile::new().unwrap();
    let saved = "\u{feff}Week 1;;;\n1;2;;\n1\t2 3;4\n;;;\n3;;;\n4;2;1;\n2;;;\n";
    for text in ["1,2\r\n1,2,3,4\r\n3\r\n4,2,1\r\n2", saved] {
        std::fs::write(&file, text).unwrap();
        assert!(program.run_with_notes(&[&file.path()])[0].starts_with("5 baskets of 4 items"));
    }
}

#[test]
fn the_ensemble_examples_show_their_known_means() {
    assert!(Program::compile("examples-c/walks.c").run(&[]).ends_with("mean height 10.000\n"));
    assert!(Program::compile("examples-c/eigenvalues.c").run(&[]).ends_with("N^2: 1.0\n"));
}
