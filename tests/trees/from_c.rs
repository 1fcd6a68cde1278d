//! The C interface, and the examples.

use crate::common::c::Program;
use crate::common::data;

#[test]
fn the_c_interface_keeps_its_contract_and_is_clean_under_valgrind() {
    Program::compile("tests/c/trees.c").run_under_valgrind(&[]);
}

#[test]
fn the_library_behaves_in_a_host_that_forks_cancels_and_caps_memory() {
    assert_eq!(Program::compile("tests/c/trees_host.c").run(&[]), "");
}

#[test]
fn the_species_example_prints_a_sample() {
    let species = Program::compile("examples-c/species.c");
    let listed = |output: String| output.lines().filter(|line| line.starts_with("  ")).count();
    assert_eq!(listed(species.run_under_valgrind(&[&"--nodes", &"3000", &"--k", &"40"])), 40);
    if let Some(nodes) = data("trees/ncbi-2024-09.nodes.dmp.gz") {
        assert_eq!(listed(species.run(&[&nodes])), 200);
        let [nodes, names] = ["nodes", "names"]
            .map(|part| data(&format!("trees/wol-ncbi-subset.{part}.dmp.gz")).unwrap());
        let output = species.run_under_valgrind(&[
            &nodes,
            &"--names",
            &names,
            &"--clade",
            &"Escherichia",
            &"--k",
            &"2",
        ]);
        assert_eq!(
            output
                .lines()
                .filter(|line| line.starts_with("  ") && line.contains("Escherichia "))
                .count(),
            2
        );
    }
}

#[test]
fn the_comparison_ranks_the_laws() {
    let output = Program::compile("examples-c/proportional.c").run(&[]);
    let diversity = |law: &str| -> f64 {
        let row = output.lines().find_map(|line| line.strip_prefix(law)).unwrap();
        row.split_whitespace().next().unwrap().parse().unwrap()
    };
    assert!(diversity("uniform") < diversity("proportional"), "{output}");
    assert!(
        diversity("uniform") < diversity("k-DPP") && diversity("k-DPP") < diversity("best set"),
        "{output}"
    );
}
