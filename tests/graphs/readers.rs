//! Files as people and programs write them.

use std::io::Write;

use kdpp::graph::{EdgeOptions, Graph, ReadOptions};
use kdpp::{ErrorKind, Options, Result};
use proptest::prelude::*;

use crate::common::{assert_fails, seeded};
use crate::reference::small_graphs;

fn parse(text: impl AsRef<[u8]>, settings: &[(&str, &str)]) -> Result<Graph> {
    let options =
        settings.iter().fold(Options::new(), |options, &(name, value)| options.with(name, value));
    Graph::parse(text, &ReadOptions::from_options(&options)?)
}

/// The labels in order, and then the edges with their weights.
fn shown(graph: &Graph) -> String {
    let label = |vertex: usize| graph.label(vertex).unwrap().to_str().unwrap();
    let edge = |edge: usize| {
        let [from, to] = graph.ends(edge).unwrap();
        format!("{}-{}:{}", label(from), label(to), graph.weight(edge).unwrap())
    };
    let (labels, edges): (Vec<_>, Vec<_>) =
        ((0..graph.vertices()).map(label).collect(), (0..graph.edges()).map(edge).collect());
    format!("{} | {}", labels.join(" "), edges.join(" "))
}

#[track_caller]
fn assert_reads(text: &str, settings: &[(&str, &str)], expected: &str) {
    let graph = parse(text, settings).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    assert_eq!(shown(&graph), expected, "{text:?}");
}

#[test]
fn every_way_of_saving_a_table_gives_one_graph() {
    let texts = [
        "a b 1.5\nb c 2\n",
        "  a \t b   1.5 \r\n\r\nb c 2",
        "a\tb\t1.5\rb\tc\t2\r",
        "\u{feff}a,b,1.5\nb,c,2\n",
        "a, b, 1.5,,\n,,,\nb , c , 2,,\n",
        "Source;Target;WEIGHT\na;b;1,5\nb;c;2\n",
        "sep=;\nfrom;to;weight\na;b;1,5\nb;c;2\n",
        "a b 1,5\nb c 2,0\n",
        "My network,,\nexported today,,\n,,\nu,v,weight\na,b,1.5\nb,c,2\n",
        "The roads of our town\n\nfrom to weight\na b 1.5\nb c 2\n",
        "Roads\na,b,1.5\nb,c,2\n",
        "% a comment\n# my weighted graph\na b 1.5 # the first\n# more\nb c 2\n",
        "#node1\tnode2\tyear\tweight\na\tb\t1990\t1.5\nb\tc\t1991\t2\n",
        "# u v year weight\na b 1990 1.5\nb c 1991 2\n",
        "\"\",\"from\",\"to\",\"weight\"\n\"1\",\"a\",\"b\",1.5\n\"2\",\"b\",\"c\",2\n",
        "\"from\" \"to\" \"weight\"\n\"1\" \"a\" \"b\" 1.5\n\"2\" \"b\" \"c\" 2\n",
        ",x,y,weight\n0,a,b,1.5\n1,b,c,2\n",
        ",,,\n,from,to,weight\n,a,b,1.5\n,b,c,2\n",
        "weight,id,source,target\n1.5,e1,a,b\n2,e2,b,c\n",
        "from,to,note,weight\na,b,\"two\nlines, \"\"quoted\"\"\",1.5\nb,c,,2\n",
        "a b 1.5 1234567\nb c 2 1234568\n",
        "a b {'weight': 1.5, 'year': 1990}\nb c {'year': 1991, 'weight': 2}\n",
    ];
    texts.iter().for_each(|text| assert_reads(text, &[], "a b c | a-b:1.5 b-c:2"));
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    zipped.write_all(texts[0].as_bytes()).unwrap();
    assert_eq!(shown(&parse(zipped.finish().unwrap(), &[]).unwrap()), "a b c | a-b:1.5 b-c:2");
}

#[test]
fn whole_ids_are_the_same_when_written_as_reals() {
    assert_reads("from,to\n3,1.0\n1,2.0\n", &[], "1 2 3 | 3-1:1 1-2:1");
    assert_reads("900.0 1\n1.0 900000\n", &[], "1 900 900000 | 900-1:1 1-900000:1");
    // Among other ids they are names, such as versions.
    assert_reads("1 1.0\n1.0 1.1\n", &[], "1 1.0 1.1 | 1-1.0:1 1.0-1.1:1");
}

#[test]
fn headers_are_told_from_edges() {
    for text in [
        "x y\n2 1\n1 0\n",
        "# FromNodeId\tToNodeId\n2\t1\n1\t0\n",
        "A small graph\n2 1\n1 0\n",
        "2 1 {}\n1\t0 {}\n",
        "2\t1\n1 0\n",
        "i,j,year\n2,1,1990\n1,0,1991\n",
    ] {
        assert_reads(text, &[], "0 1 2 | 2-1:1 1-0:1");
    }

    assert_reads(
        "node1 node2\nnode3 node4\n",
        &[],
        "node1 node2 node3 node4 | node1-node2:1 node3-node4:1",
    );
    assert_reads("start end\nend middle\n", &[], "start end middle | start-end:1 end-middle:1");
    assert_reads("from_city,to_city\nRome,Pisa\n", &[], "Rome Pisa | Rome-Pisa:1");
    assert_reads(&format!("{}1 2\n", "0\t1\n".repeat(200)), &[], "0 1 2 | 0-1:1 1-2:1");
    assert_reads("drug1,drug2\naspirin,heparin\n", &[], "aspirin heparin | aspirin-heparin:1");
    assert_reads("BRCA1,BRCA2\nATM,ATR\n", &[], "BRCA1 BRCA2 ATM ATR | BRCA1-BRCA2:1 ATM-ATR:1");
    assert_reads("hub 1\n1 2\n", &[], "hub 1 2 | hub-1:1 1-2:1");
    let with_header = |present: bool, text: &str| {
        shown(
            &Graph::parse(text, &ReadOptions { header: Some(present), ..Default::default() })
                .unwrap(),
        )
    };
    assert_eq!(with_header(true, "liker,liked\nann,bo\n"), "ann bo | ann-bo:1");
    assert_eq!(with_header(false, "x y\n1 2\n"), "x y 1 2 | x-y:1 1-2:1");
}

#[test]
fn ids_are_kept_and_numbers_are_sorted() {
    assert_reads("9000000000 10\n", &[], "10 9000000000 | 9000000000-10:1");
    assert_reads("2 0\n1 3\n", &[], "0 1 2 3 | 2-0:1 1-3:1");
    let huge = "123456789012345678901234567890";
    assert_reads(
        &format!("{huge} 010\n9 10\n"),
        &[],
        &format!("9 010 10 {huge} | {huge}-010:1 9-10:1"),
    );
    assert_reads("5 3\n3 -1\n", &[], "5 3 -1 | 5-3:1 3--1:1");
    assert_reads("c# f#\nf# #1\n", &[], "c# f# #1 | c#-f#:1 f#-#1:1");
    assert_reads(
        "New York,São Paulo\n\"#1, \"\"x\"\"\",New York\n",
        &[],
        "New York São Paulo #1, \"x\" | New York-São Paulo:1 #1, \"x\"-New York:1",
    );
}

#[test]
fn loops_zeros_and_repeats() {
    let text = "0 1 2\n1 1 5\n2 1 4\n1 0 6\n2 3 0\n0 1 1\n";
    assert_reads(text, &[], "0 1 2 3 | 0-1:6 2-1:4");
    assert_reads(text, &[("repeats", "sum")], "0 1 2 3 | 0-1:9 2-1:4");
    assert_reads(text, &[("repeats", "mean")], "0 1 2 3 | 0-1:3 2-1:4");
    assert_reads(text, &[("weight_column", "none")], "0 1 2 3 | 0-1:1 2-1:1 2-3:1");
    assert_reads("0 1 4\n1 0 2\n1 1 0\n", &[("weight_is", "length")], "0 1 | 0-1:0.5");
    assert_reads("0 1\n1 2\n1 0\n", &[("repeats", "sum")], "0 1 2 | 0-1:2 1-2:1");
    for column in ["4", "Combined Score"] {
        assert_reads(
            "p q kind combined_score\na b x 7\n",
            &[("weight_column", column)],
            "a b | a-b:7",
        );
    }
}

#[test]
fn a_bad_edge_list_names_the_line_and_the_cause() {
    let cases: [(&[u8], &[&str]); 11] = [
        (b"1 2 1\n2 3 -1\n", &["line 2", "negative", "weight_column"]),
        (b"a b NaN\nb c 1\n", &["line 1", "not a number", "weight_column"]),
        (b"1 2 1\n2 3 inf\n", &["line 2", "infinite"]),
        (b"1 2 1\n2 3\n", &["line 2", "no weight"]),
        (b"1 2\n2 3 7\n", &["line 2", "third field"]),
        (b"a\tb\t1,234\n", &["\"1,234\"", "ambiguous"]),
        (b"1,2\n2,3\n,4\n", &["line 3", "two ids"]),
        (b"a,b\nb,c\nc,\"d\n", &["line 3", "never closed"]),
        (b"a b\nb caf\xe9\n", &["line 2", "UTF-8"]),
        (b"# nothing\nsource,target\n", &["no edges"]),
        (b"", &["no edges"]),
    ];
    cases
        .iter()
        .for_each(|(text, phrases)| assert_fails(parse(text, &[]), ErrorKind::Parse, phrases));
    assert_fails(parse("1 2 0\n", &[("weight_is", "length")]), ErrorKind::Parse, &["length of 0"]);
    for (name, value) in [
        ("weight_column", "0"),
        ("weight_column", "2"),
        ("weight_column", "w"),
        ("repeats", "min"),
        ("weights", "none"),
    ] {
        assert_fails(parse("1 2 3\n", &[(name, value)]), ErrorKind::InvalidArgument, &[name]);
    }
}

#[test]
fn matrix_market_in_every_form() {
    let bodies = [
        "coordinate real symmetric\n% note\n\n4 4 4\n2 1 .5\n3 2 2e0\n3 3 9\n4 1 0\n",
        "COORDINATE Real General\r\n4 4 4\r\n2 1 .5\r\n1 2 .25\r\n 3  2 2\r\n2 3 2",
        "array real symmetric\n4 4\n1\n.5\n0\n0\n1\n2\n0\n1\n0\n1\n",
        "array real skew-symmetric\n4 4\n.5\n0\n0\n2\n0\n0\n",
        "array real general\n4 4\n0\n.5\n0\n0\n0\n0\n2\n0\n0\n0\n0\n0\n0\n0\n0\n0\n",
    ];
    for text in bodies.map(|body| format!("%%MatrixMarket matrix {body}")) {
        assert_reads(&text, &[], "1 2 3 4 | 2-1:0.5 3-2:2");
        assert_reads(&text, &[("weight_column", "none")], "1 2 3 4 | 2-1:1 3-2:1");
    }
    let cases = [
        (
            "coordinate real general\n2 2 1\n2 1 -3\n",
            "line 3, column 5: the weight -3 is negative; option \"weight_column\"",
        ),
        ("coordinate pattern general\n2 3 1\n2 1\n", "square"),
        ("coordinate pattern general\n2 2 1\n3 1\n", "vertex 3 is not between 1 and 2"),
        ("coordinate pattern general\n2 2 2\n2 1\n", "after 1 of its 2"),
        ("coordinate pattern general\n2 2 1\n2 1\n1 2\n", "more than the 1"),
        ("coordinate pattern general\n2 2 1\n2 1 5\n", "end of the line"),
        ("coordinate pattern general\n9 9 9000000000000\n2 1\n", "more than the file can hold"),
        ("array real general\n9000000000000 9000000000000\n1\n", "more than the file can hold"),
        ("coordinate complex general\n2 2 1\n2 1 0 1\n", "complex"),
        ("sparse real general\n", "coordinate or array"),
    ];
    for (body, phrase) in cases {
        assert_fails(
            parse(format!("%%MatrixMarket matrix {body}"), &[]),
            ErrorKind::Parse,
            &[phrase],
        );
    }
    let empty = "%%MatrixMarket matrix coordinate pattern general\n1000000000 1000000000 1\n2 1\n";
    assert_fails(parse(empty, &[]), ErrorKind::TooLarge, &["1000000000 vertices"]);
}

#[test]
fn metis_in_every_form() {
    let metis = [("format", "metis"), ("repeats", "sum")];
    assert_reads("% note\n5 2\n3\n\n1 4\n% more\n3\n\n", &metis, "1 2 3 4 5 | 1-3:1 3-4:1");
    assert_reads("3 1 1\r\n2 7\r\n1 7\r\n", &metis, "1 2 3 | 1-2:7");
    assert_reads("2 1 111 2\n9 8 8 2 7\n9 8 8 1 7\n\n\n", &metis, "1 2 | 1-2:7");
    let cases = [
        ("2000000000 1\n2\n1\n", "more than the file can hold"),
        ("4 1\n2\n1\n", "after 2 of its 4"),
        ("2 1\n2\n1\n1\n", "more than the 2"),
        ("2 2\n2\n1\n", "2 edges are declared, but 1"),
        ("3 1\n2\n\n1\n", "line 3, column 1: the edges of vertex 2 differ"),
        ("2 1 1\n2 5\n1 6\n", "vertex 2 differ"),
        ("2 1\n1\n0\n", "not between 1 and 2"),
        ("2 1 1\n2\n1\n", "an edge's weight"),
        ("2 1 7\n2\n1\n", "format code"),
    ];
    cases
        .iter()
        .for_each(|(text, phrase)| assert_fails(parse(text, &metis), ErrorKind::Parse, &[phrase]));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("pair.METIS"), "2 1\n2\n1\n").unwrap();
    assert_eq!(
        shown(&Graph::read(folder.path().join("pair.METIS"), &ReadOptions::default()).unwrap()),
        "1 2 | 1-2:1"
    );
}

#[test]
fn arrays_are_checked() {
    let make = |to: &[usize], weights: &[f64]| {
        Graph::from_edges(3, &[0, 1], to, Some(weights), &EdgeOptions::default())
    };
    assert_fails(make(&[1], &[1.0, 1.0]), ErrorKind::InvalidArgument, &["one length"]);
    assert_fails(make(&[1, 3], &[1.0, 1.0]), ErrorKind::InvalidArgument, &["edge 1", "vertex 3"]);
    assert_fails(make(&[1, 2], &[f64::NAN, 1.0]), ErrorKind::InvalidArgument, &["edge 0", "NaN"]);
    for (vertices, limit) in
        [(100_000_003, "100000000 without"), (usize::MAX, "2000000000 vertices")]
    {
        let graph = Graph::from_edges(vertices, &[0], &[1], None, &EdgeOptions::default());
        assert_fails(graph, ErrorKind::TooLarge, &[limit]);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn what_is_written_is_read_back(sketch in small_graphs(), separator in "[ \t,;]", end in "\n|\r\n|\r") {
        let loops = (0..sketch.vertices).map(|vertex| (vertex, vertex, 1.0));
        let reversed = sketch.edges.iter().map(|&(a, b, weight)| (b, a, weight));
        let rows = sketch.edges.iter().copied().chain(loops).chain(reversed);
        let text: String = rows.map(|(a, b, weight)| format!("{a}{separator}{b}{separator}{weight}{end}")).collect();
        let graph = parse(text, &[]).unwrap();
        let edge = |edge| (graph.ends(edge).unwrap()[0], graph.ends(edge).unwrap()[1], graph.weight(edge).unwrap());
        prop_assert_eq!((graph.vertices(), (0..graph.edges()).map(edge).collect::<Vec<_>>()), (sketch.vertices, sketch.edges));
    }

    #[test]
    fn lists_of_ids_give_the_graph_of_their_file(
        rows in prop::collection::vec((0..9, 0..9, 0..3u8), 1..25),
        (first, gap) in (0..3, prop::sample::select(vec![1, 3, 200_000_000])),
    ) {
        let id = |id: i32| first + gap * id;
        let (from, to, weights): (Vec<_>, Vec<_>, Vec<_>) =
            rows.iter().map(|&(a, b, weight)| (id(a), id(b), f64::from(weight))).collect();
        let text: String = rows.iter().map(|&(a, b, weight)| format!("{} {} {weight}\n", id(a), id(b))).collect();
        for (weights, column) in [(Some(&weights[..]), "3"), (None, "none")] {
            let graph = Graph::from_ids(&from, &to, weights, &Default::default()).unwrap();
            let settings = [("weight_column", column)];
            prop_assert_eq!(shown(&graph), shown(&parse(&text, &settings).unwrap()));
        }
    }

    #[test]
    fn any_text_gives_a_graph_or_a_parse_error(body in "([0-3 ,;\t\n\r\"#%.a\\\\-]|\n|weight|from|to){0,30}") {
        let market = format!("%%MatrixMarket matrix coordinate real general\n{body}");
        for outcome in [parse(&body, &[]), parse(&body, &[("format", "metis")]), parse(market, &[])] {
            prop_assert!(outcome.err().is_none_or(|error| error.kind() == ErrorKind::Parse));
        }
    }
}
