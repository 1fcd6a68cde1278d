//! The readers, on small texts.

use std::io::Write;

use kdpp::ErrorKind::{InvalidArgument, Io, Parse, TooLarge};
use kdpp::tree::{ReadOptions, Tree};
use proptest::prelude::*;

use crate::common::{assert_fails, seeded};
use crate::make::{kernel, labels, options, parse, text};

/// Every node as "label<parent's label:length", sorted.
fn summary(tree: &Tree) -> Vec<String> {
    let describe = |node| {
        let parent = tree.parent(node).map_or("", |parent| text(tree.label(parent)));
        let length = tree.length(node).map_or(String::new(), |length| format!(":{length}"));
        format!("{}<{parent}{length}", text(tree.label(node)))
    };
    let mut nodes: Vec<String> = (0..tree.nodes()).map(describe).collect();
    nodes.sort();
    nodes
}

fn gzip(text: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

const PLAIN: &str = "((a:1,b:2.5)x:0.5,c:3)r;";

#[test]
fn one_tree_in_many_spellings() {
    let expected = ["a<x:1", "b<x:2.5", "c<r:3", "r<", "x<r:0.5"];
    let spellings = [
        PLAIN,
        "((a:1,b:2.5)x:0.5,c:3)r",
        "\u{feff}[&R] (\r\n ( a : 1 ,\r\n b[note [nested]]:[&x=1,y]25e-1[99] ) x\r\n:.5,\"c\":+3 )'r' ;\r\n",
        "My tree, from 2019\n\n((a:1,b:2.5)x:0.5,c:3)r:NaN;",
        "#nexus\nbegin data; matrix 'a;' 5'AC; end;\nBegin Trees; Translate 2 b, 1 'a',3 c,;\ntree * 'x = y' [&lnP=1] = [&U] ((1:1,2:2.5)x:0.5,3:3)r; end;",
        "#NEXUS\nbegin\u{a0}trees;\n\u{a0}\u{a0}translate\u{a0}1\u{a0}a,\u{a0}2\u{a0} b, 3 c;\n tree t=((1:1,2:2.5)x:0.5,3:3)r; end;",
        "#NEXUS\nBEGIN TAXA; TAXLABELS c b a; END; BEGIN TREES; TREE t=((3:1,b:2.5)x:0.5,1:3)r; END;",
        "a,x,1\nb,x,2.5\nx,r,0.5\nc,r,3\nr,,\n",
        "a\tx\t1\nb\tx\t2.5\nx\tr\t0.5\nc\tr\t3\n",
        "Clades of 2019;;\r\n\r\nChild;Parent;Length\r\nr;NA;NA\r\na;x;1\r\n;;\r\nb;x;2,5\r\nx;r;0,5\r\nc;r;3\r\n",
        "\"\",\"parent\",\"node\",\"branch.length\"\n\"1\",\"x\",\"a\",1\n\"2\",\"x\",\"b\",2.5\n\"3\",\"r\",\"x\",0.5\n\"4\",\"r\",\"c\",3\n\"5\",\"r\",\"r\",NA\n",
        "r -1\na x 1\nb x 2.5\nx r 0.5\nc r 3\n",
    ];
    for spelling in spellings {
        assert_eq!(summary(&parse(spelling).unwrap()), expected, "{spelling}");
        assert_eq!(summary(&parse(gzip(spelling.as_bytes())).unwrap()), expected, "{spelling}");
    }
    let utf16: Vec<u8> =
        format!("\u{feff}{PLAIN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(summary(&parse(utf16).unwrap()), expected);
}

#[test]
fn labels_are_kept_as_written_and_nodes_are_in_the_order_of_the_text() {
    let leaves = |text| labels(&*kernel(text, options!()).unwrap()).join("|");
    assert_eq!(leaves("(('a;b':1,'it''s':1):1,c_d:2);"), "a;b|it's|c_d");
    assert_eq!(leaves("(Homo sapiens,O'Brien,,' (x) ',话);"), "Homo sapiens|O'Brien|| (x) |话");
    assert_eq!(leaves("alone;"), "alone");
    let tree = parse(PLAIN).unwrap();
    assert_eq!((0..5).map(|node| text(tree.label(node))).collect::<String>(), "rxabc");
}

#[test]
fn index_picks_one_of_several_trees() {
    let nth = |text: &str, index| Tree::parse(text, &ReadOptions { index, ..Default::default() });
    for text in
        ["(a,b);\n[two](a,b,c);", "#NEXUS begin trees; tree 'a;' = (a,b); tree b = (a,b,c); end;"]
    {
        assert_eq!([0, 1].map(|index| nth(text, index).unwrap().leaves()), [2, 3]);
        assert_fails(nth(text, 2), InvalidArgument, &["index", "2 trees"]);
    }
    assert_fails(nth("a,b\n", 1), InvalidArgument, &["index"]);
}

#[test]
fn format_overrides_what_the_text_looks_like() {
    let table = ReadOptions::from_options(&options!(format = "table")).unwrap();
    assert_eq!(summary(&Tree::parse("(a),r\n(b),r\n", &table).unwrap()), ["(a)<r", "(b)<r", "r<"]);
    assert_fails(
        ReadOptions::from_options(&options!(format = "newik")),
        InvalidArgument,
        &["did you mean \"newick\""],
    );
}

#[test]
fn a_parse_error_gives_its_place_and_cause() {
    let cases: [(&[u8], &[&str]); 19] = [
        (b"", &["empty"]),
        (b"((a,b),\n  c", &["line 2, column 4", "truncated"]),
        (b"(a,b));", &["line 1, column 6", "';'"]),
        ("(é:1,\r\né:x);".as_bytes(), &["line 2, column 3", "\"x\""]),
        (b"(a:1e999,b);", &["column 4", "finite"]),
        (b"(a:,b);", &["column 4", "length"]),
        (b"(a,'b);", &["column 4", "quote"]),
        (b"(a,[b);", &["column 4", "comment"]),
        (b"(a\nb);", &["line 2, column 1"]),
        (b"(a,caf\xe9);", &["column 4", "UTF-8"]),
        (b"(a,\0b);", &["column 4", "NUL"]),
        (b"#NEXUS\nbegin taxa; end;", &["without a tree"]),
        (b"#NEXUS\nbegin trees; translate 1 a, 2", &["line 2", "truncated"]),
        (b"one\ntwo\n", &["neither Newick"]),
        (b"r,\na,b\nb,a\nc,r\n", &["line 2", "cycle"]),
        (b"r,\na,r\ns,\nb,s\n", &["line 3", "second root"]),
        (b"r,\na,r\nb,q\n", &["line 3", "\"q\" is unknown"]),
        (b"r,\na,r\na,r\n", &["line 3", "has a row already"]),
        (b"r,,\na,r,1\nb,r,long\n", &["line 3, column 5", "\"long\""]),
    ];
    for (text, phrases) in cases {
        assert_fails(parse(text), Parse, phrases);
    }
    let zipped = gzip(PLAIN.as_bytes());
    assert_fails(parse(&zipped[..zipped.len() - 3]), Parse, &["truncated"]);
    assert_fails(
        Tree::read("/no/such/tree.nwk", &ReadOptions::default()),
        Io,
        &["/no/such/tree.nwk"],
    );
    assert_fails(Tree::read("/", &ReadOptions::default()), Io, &["cannot read"]);
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(9 << 30).unwrap();
    assert_fails(Tree::read(file.path(), &ReadOptions::default()), TooLarge, &["8 GiB"]);
}

#[test]
fn labels_and_rows_past_their_limits_are_refused() {
    let label = "a".repeat(1 << 20);
    let labelled = Tree::from_parents(&[0; 4096], None, Some(&[&label[..]; 4096]));
    assert_fails(labelled, TooLarge, &["4 GiB"]);
    assert_fails(
        parse(format!("b,a\nc,a\nd,a{}\n", ",".repeat(16_384))),
        Parse,
        &["16,384 fields"],
    );
}

#[test]
fn a_numbered_pair_of_names_is_a_header_unless_it_may_be_data() {
    let nodes =
        |header: &str| parse(format!("{header}\nant,root\nbee,root\n")).map(|tree| tree.nodes());
    for header in ["name1,name2", "Taxon_A,Taxon_B", "Item 1,Item 2"] {
        assert_eq!(nodes(header).unwrap(), 3, "{header}");
    }
    for data in ["BRCA1,BRCA2", "ant1,ant2", "flua,flub"] {
        assert_fails(nodes(data), Parse, &["unknown"]);
    }
}

#[test]
fn a_bad_parent_array_names_its_row() {
    let build = |parents: &[i64]| Tree::from_parents(parents, None, None);
    assert_fails(build(&[-1, 2, 1]), InvalidArgument, &["row 1", "cycle"]);
    assert_fails(build(&[1, 0]), InvalidArgument, &["row 0", "cycle"]);
    assert_fails(build(&[-1, 0, 2]), InvalidArgument, &["row 2", "second root"]);
    assert_fails(build(&[0, 7]), InvalidArgument, &["row 1", "parent 7"]);
    assert_fails(build(&[]), InvalidArgument, &["at least one"]);
    assert_fails(
        Tree::from_parents(&[0, 0], Some(&[0.0, f64::INFINITY]), None),
        InvalidArgument,
        &["row 1"],
    );
    assert!(build(&[0, 7]).unwrap_err().message(1).contains("row 2: the parent 8"));
}

/// Children come before parents, the root is its own parent, and a species has a subspecies.
const NODES: &str = "9000000000\t|\t30\t|\tsubspecies\t|\n30\t|\t20\t|\tspecies\t|\n31\t|\t20\t|\tspecies\t|\n\
    20\t|\t1\t|\tgenus\t|\n40\t|\t21\t|\tspecies\t|\n21\t|\t1\t|\tgenus\t|\n1\t|\t1\t|\tno rank\t|\n";
const NAMES: &str = "1\t|\troot\t|\t\t|\tscientific name\t|\n20\t|\twolves\t|\t\t|\tcommon name\t|\n\
    20\t|\tCanis\t|\t\t|\tscientific name\t|\n30\t|\tCanis lupus\t|\t\t|\tscientific name\t|\n\
    21\t|\tTwin\t|\t\t|\tscientific name\t|\n40\t|\tTwin\t|\t\t|\tscientific name\t|\n";

pub fn taxonomy() -> Tree {
    let mut names = tempfile::NamedTempFile::new().unwrap();
    names.write_all(&gzip(NAMES.as_bytes())).unwrap();
    Tree::parse(NODES, &ReadOptions { names: Some(names.path().into()), ..Default::default() })
        .unwrap()
}

#[test]
fn a_taxonomy_has_ids_ranks_and_names() {
    let tree = taxonomy();
    assert_eq!((tree.nodes(), tree.leaves(), tree.root(), tree.parent(0)), (7, 3, 6, Some(1)));
    assert_eq!(
        [tree.label(3), tree.name(3), tree.rank(3), tree.name(2)].map(text),
        ["20", "Canis", "genus", ""]
    );
    assert_eq!([tree.find("Canis lupus").unwrap(), tree.find("30").unwrap()], [1, 1]);
    assert_fails(tree.find("Twin"), InvalidArgument, &["ambiguous", "\"40\", \"21\""]);
    assert_fails(parse(NODES).unwrap().find("Canis"), InvalidArgument, &["\"names\""]);

    assert_fails(parse(&NODES[..NODES.len() - 6]), Parse, &["line 7", "truncated"]);
    assert_fails(parse(NODES.replace("21\t|\t1", "22\t|\t1")), Parse, &["line 5", "21 is unknown"]);
    assert_fails(parse(NODES.replace("31\t", "30\t")), Parse, &["line 3", "already"]);
    assert_fails(parse(NODES.replace("31\t", "3x\t")), Parse, &["line 3, column 1", "tax id"]);
}

#[test]
fn a_parent_written_as_a_real_is_the_same_node() {
    assert_eq!(summary(&parse("child,parent\n1,\n2,1.0\n3,1.0\n").unwrap()), ["1<", "2<1", "3<1"]);
}

#[test]
fn a_table_may_have_names_and_ranks() {
    let tree =
        parse("id,parent_id,rank,name\n1,0,genus,Canis\n2,1,species,\"lupus, grey\"\n").unwrap();
    assert_eq!((tree.nodes(), tree.length(1)), (2, None));
    assert_eq!([tree.rank(1), tree.name(1)].map(text), ["species", "lupus, grey"]);
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn damaged_text_is_a_parse_error_or_a_whole_tree(
        start in prop::sample::select(vec!["", "(", "#NEXUS begin trees; ", "#NEXUS begin trees; translate ", "1|1|x|\n", "r,\n"]),
        pieces in prop::collection::vec(prop::sample::select(vec!["(", ")", ",", ";", ":", "'", "\"", "[", "]", "|", "\n", "\t", " ", "1", "2", "r", "é", "tree t=", "-"]), 0..24),
    ) {
        match parse(format!("{start}{}", pieces.concat())) {
            Ok(tree) => prop_assert_eq!((0..tree.nodes()).filter(|&node| tree.parent(node).is_none()).count(), 1),
            Err(error) => prop_assert!(error.kind() == Parse && error.to_string().contains("line"), "{error}"),
        }
    }
}
