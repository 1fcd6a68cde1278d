//! The C tests and examples.

use crate::common::c::Program;
use crate::common::data;

#[test]
fn kernels_and_callbacks() {
    Program::compile("tests/c/general_kernels.c").run_under_valgrind(&[]);
}

#[test]
fn plugins() {
    let [plugin, copy] =
        [(); 2].map(|()| Program::compile_plugin("examples-c/tanimoto_plugin.c", &[]));
    let [short, nameless] = [&[][..], &["-DENTRY=other"]]
        .map(|flags| Program::compile_plugin("tests/c/general_broken_plugin.c", flags));
    Program::compile("tests/c/general_plugins.c").run_under_valgrind(&[
        &plugin.path(),
        &copy.path(),
        &short.path(),
        &nameless.path(),
    ]);
}

#[test]
fn the_simulation_improves_on_its_first_batch() {
    let output = Program::compile("examples-c/simulation.c").run(&[&"20000"]);
    let best = |line: &str| line.split_whitespace().nth(3).unwrap().parse::<f64>().unwrap();
    let results: Vec<f64> = output.lines().map(best).collect();
    assert!(results.len() == 5 && results[4] < results[0], "{output}");
}

#[test]
fn diverse_rows_cover_the_clusters_however_the_table_is_saved() {
    let program = Program::compile("examples-c/diverse_rows.c");
    let row = |at: usize| format!("\"a, {}\",{}.5,{}\n", at % 3, at % 3, 1000 * (at % 3 % 2));
    let clean = format!("name,x,y\n{}odd,NA,1\n", (0..30).map(row).collect::<String>());
    let saved =
        clean.replace(",", ";").replace("a;", "a,").replace('.', ",").replace('\n', "\r\n;;\r\n");
    let [clean, saved] = [clean, format!("\u{feff}A title;;\r\n\r\n{saved}")].map(|text| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let [rows, notes] = program.run_with_notes(&[&file.path(), &"3"]);
        assert_eq!(notes, "comparing by x, y; 1 of 31 rows lack one of these\n");
        rows
    });
    assert!(
        clean.starts_with("name,x,y\n") && (0..3).all(|at| clean.contains(&row(at))),
        "{clean}"
    );
    assert_eq!(saved.replace(",5", ".5").replace(';', ","), clean);

    let file = tempfile::NamedTempFile::new().unwrap();
    let prices = ["$1.00", "\"$1,000.50\"", "\u{2212}1000"];
    let rows = (0..30).map(|at| format!("{}\n", prices[at % 3]));
    std::fs::write(&file, format!("price\n{}", rows.collect::<String>())).unwrap();
    let [output, _] = program.run_with_notes(&[&file.path(), &"3"]);
    assert!(prices.iter().all(|price| output.contains(price)), "{output}");

    std::fs::write(&file, "name,x,y\na,1,9\nb,2,7\nc,3,8\nd,4,6\nTotal,10,30\n").unwrap();
    let [output, notes] = program.run_with_notes(&[&file.path(), &"4"]);
    assert!(output.ends_with("c,3,8\nd,4,6\n") && notes.contains("totals"), "{output}{notes}");

    let Some(penguins) = data("tables/penguins.csv") else { return };
    let [output, _] = program.run_with_notes(&[&penguins, &"20"]);
    assert_eq!(output.lines().count(), 21);
    assert!(["Adelie", "Chinstrap", "Gentoo"].iter().all(|species| output.contains(species)));
}
