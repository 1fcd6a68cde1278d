"""Python's own types, as kernels and as items."""

import itertools

import kdpp
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal


def test_trees_take_and_give_labels(tree):
    assert (tree.nodes, tree.leaves, tree.parent("b"), tree.parent(0)) == (7, 4, 1, None)
    assert (tree.length("d é"), tree.length(0), tree.label(1), tree.rank(1)) == (2, None, "x", None)
    assert kdpp.sample(tree, 2, include="d é", exclude=["a", 1]) == ["c", "d é"]
    assert kdpp.sample(tree, 2, quality={"c": 1, "a": 0, "d é": 0, "b": 2}) == ["b", "c"]
    assert kdpp.best(tree, 2) == ["a", "d é"]
    assert kdpp.sample(tree, 2, clade="x") == ["a", "b"]
    assert (kdpp.diversity(tree, ["a", "c"]), kdpp.newick(tree, ["a", "c"])) == (4, "(a:3,c:1);")
    assert_array_equal(kdpp.representatives(tree, ["a", "c"]), [[0, 0, 2, 2], [0, 3, 0, 3]])
    built = kdpp.Tree([2, 2, -1], [1.5, 2, np.nan], ["p", "q", None])
    assert kdpp.newick(built, [0, 1]) == "(p:1.5,q:2);"


def test_a_taxonomy_has_names(tmp_path):
    (tmp_path / "nodes.dmp").write_text("1\t|\t1\t|\tgenus\t|\n2\t|\t1\t|\tspecies\t|\n")
    (tmp_path / "names.dmp").write_text("2\t|\tCanis lupus\t|\t\t|\tscientific name\t|\n")
    tree = kdpp.read_tree(tmp_path / "nodes.dmp", names=tmp_path / "names.dmp")
    assert (tree.name("2"), tree.rank("Canis lupus")) == ("Canis lupus", "species")
    assert kdpp.sample(tmp_path / "nodes.dmp", 1, kernel="intersection") == ["2"]


def test_every_form_of_a_graph_gives_the_same_kernel():
    network = nx.karate_club_graph()
    adjacency = nx.to_scipy_sparse_array(network)
    expected = np.linalg.pinv(nx.normalized_laplacian_matrix(network).toarray(), hermitian=True)
    edges = np.array(list(network.edges(data="weight")))
    text = "\n".join(" ".join(map(str, edge)) for edge in edges)
    for form in [
        network,
        adjacency,
        scipy.sparse.csc_matrix(adjacency),
        kdpp.graph(adjacency.toarray()),
        kdpp.Graph(edges[:, :2], edges[:, 2]),
        kdpp.parse_graph(text),
    ]:
        assert_allclose(kdpp.kernel(form).submatrix(), expected, atol=1e-9)


def test_networkx_nodes_come_back_as_they_are():
    grid = nx.grid_2d_graph(4, 4)
    drawn = kdpp.sample(grid, 3, include=[(2, 1)], seed=1)
    assert (2, 1) in drawn
    assert set(drawn) < set(grid)
    path = nx.path_graph([30, 10, 20])
    assert kdpp.sample(path, 2, include=[30], quality={10: 0, 20: 1, 30: 1}) == [20, 30]
    graph = kdpp.graph(path)
    assert (graph.vertices, graph.edges, graph.components, graph.component("30")) == (3, 2, 1, 0)
    assert (graph.label(2), graph.find(30), graph.edge(0)) == (30, 2, (2, 0, 1.0))
    assert_array_equal(graph.nearest(["30"]), [[2, 2, 2], [1, 2, 0]])
    assert graph.commute_time("30", "20") == pytest.approx(8)
    assert len(kdpp.sample(grid, kernel="spanning_tree")) == 15


def test_arrays_in_any_layout_and_type(rows, matrix):
    for form in [rows, np.asfortranarray(rows), rows.tolist(), np.repeat(rows, 2, axis=1)[:, ::2]]:
        for borrow in (False, True):
            assert_allclose(kdpp.kernel("features", form, borrow=borrow).submatrix(), rows @ rows.T)
    assert_allclose(
        kdpp.kernel("points", rows, shape="gaussian", bandwidth=0.5).submatrix(), matrix
    )
    skew = np.asfortranarray([[1, 2], [-2, 1]])
    assert_array_equal(kdpp.kernel(skew, symmetric=False).submatrix(), skew)

    copied = kdpp.kernel(matrix)
    before = copied.log_det([0, 1])
    matrix[:] = 0
    assert copied.log_det([0, 1]) == before


def test_data_frames_are_points_with_labels(rows):
    frame = pd.DataFrame(rows, index=range(100, 112))
    drawn = kdpp.sample(frame, 4, seed=3, include=[105])
    assert drawn == [
        100 + item for item in kdpp.sample(rows, 4, seed=3, include=5, kernel="points")
    ]
    quality = pd.Series([1.0, 1.0] + [0.0] * 10, index=frame.index[::-1])
    assert kdpp.best(frame, 2, quality=quality) == [110, 111]


def test_probabilities_match_enumeration(matrix):
    sets = [list(chosen) for chosen in itertools.combinations(range(12), 3)]
    chances = np.array([np.linalg.det(matrix[np.ix_(chosen, chosen)]) for chosen in sets])
    chances /= chances.sum()
    sampler = kdpp.sampler(matrix, 3, seed=1, draws=20_000)
    assert_allclose(np.exp([sampler.log_probability(chosen) for chosen in sets]), chances)
    inclusion = np.bincount(np.ravel(sets), np.repeat(chances, 3))
    assert_allclose(sampler.inclusion(), inclusion)
    assert_allclose(np.bincount(sampler.draw_many(20_000).ravel()) / 20_000, inclusion, atol=0.015)
    assert sampler.position == 20_000


def test_designs():
    design = kdpp.best_design(20, 2, lower=[0, 10], upper=[1, 30], seed=1)
    assert_allclose(design.points, (design.levels + 0.5) / 20 * [1, 20] + [0, 10])
    kernel = kdpp.kernel("lhs", 2)
    drawn = kdpp.sampler(kernel, 20, seed=1).draw_design()
    assert_array_equal(np.floor(drawn.points * 20), drawn.levels)
    assert kdpp.design_score((design.levels + 0.5) / 20) > kdpp.design_score(drawn.points)
    assert (
        kdpp.design_log_det(kernel, drawn.levels) < kdpp.design_log_det(kernel, design.levels) < 0
    )


def test_the_model(matrix):
    kernel = kdpp.kernel(matrix, labels="abcdefghijkl")
    marginal = matrix @ np.linalg.inv(np.eye(12) + matrix)
    assert kdpp.to_marginal(kernel).is_marginal
    assert_allclose(kdpp.to_likelihood(kdpp.to_marginal(kernel)).submatrix(), matrix, atol=1e-9)
    part = kdpp.restrict(kernel, ["e", "b"])
    assert (part.labels(), part.find("b")) == (["e", "b"], 1)
    assert_allclose(part.submatrix(), marginal[np.ix_([4, 1], [4, 1])])
    assert kdpp.log_inclusion(kernel, "c") == pytest.approx(np.log(marginal[2, 2]))
    assert kdpp.covariance(kernel)[0, 1] == pytest.approx(-(marginal[0, 1] ** 2))
    mean, variance = kdpp.size_moments(kernel)
    assert (mean, variance) == pytest.approx(
        (marginal.trace(), (marginal - marginal @ marginal).trace())
    )
    assert kdpp.size_distribution(kernel) @ np.arange(13) == pytest.approx(mean)
    residuals = 1 - matrix[0] ** 2
    assert_allclose(np.diag(kdpp.condition(kernel, include="a").submatrix()), residuals[1:])
    item, chances = kdpp.next_item(kernel, ["a"])
    assert item == residuals.argmax()
    assert_allclose(chances, residuals / residuals.sum(), atol=1e-12)


@pytest.mark.parametrize("method", ["likelihood", "moments"])
def test_fitting_recovers_a_kernel_from_labelled_sets(method):
    truth = kdpp.kernel([[1, 0.8, 0.5], [0.8, 1, 0.6], [0.5, 0.6, 1]], labels=["x", "y", "z"])
    sets = [truth.labels(drawn) for drawn in itertools.islice(kdpp.sampler(truth, seed=1), 20_000)]
    fitted = kdpp.fit(sets, method=method)
    assert fitted.labels() == ["x", "y", "z"]
    assert kdpp.distance(kdpp.to_marginal(truth), fitted, norm="max") < 0.05


@pytest.mark.parametrize(
    ("mistake", "error", "phrase"),
    [
        (lambda tree: kdpp.sample(tree, 5), kdpp.Infeasible, "only 4 items"),
        (lambda tree: kdpp.sample(tree, -1), ValueError, "k must be"),
        (lambda tree: kdpp.sample(tree, 1.5), TypeError, "integer"),
        (lambda tree: kdpp.sample(tree, 2, include=[4]), kdpp.InvalidArgument, "item 4 is out"),
        (lambda tree: kdpp.sample(tree, 2, include=[-1]), ValueError, "count from 0"),
        (lambda tree: kdpp.sample(tree, 2, include=[0.5]), ValueError, "integers"),
        (lambda tree: kdpp.sample(tree, 2, include=np.ones(4, bool)), ValueError, "integers"),
        (lambda tree: kdpp.sample(tree, 2, include="a\0b"), ValueError, "NUL"),
        (lambda tree: kdpp.sample(tree, 2, quality={"a": 1}), ValueError, "no value for item 1"),
        (lambda tree: kdpp.sample(tree, 2, exclud=["a"]), ValueError, 'did you mean "exclude"'),
        (lambda tree: kdpp.sample(tree, 2, normalise=1), ValueError, 'did you mean "normalize"'),
        (lambda tree: kdpp.sample(tree, 2, method="tree", power=2), kdpp.Unsupported, "power"),
        (lambda _: kdpp.read_tree("/no/such/file"), OSError, "/no/such/file"),
        (lambda _: kdpp.parse_tree("(a,"), kdpp.ParseError, "column 4"),
        (lambda _: kdpp.Tree([0, 0], [1.0]), ValueError, "lengths has 1"),
        (lambda _: kdpp.kernel([[1, 2], [2, 1]]), kdpp.InvalidKernel, "semidefinite"),
        (lambda _: kdpp.kernel(np.ones((3, 2))), ValueError, '"points"'),
        (lambda _: kdpp.kernel(np.eye(2) * 1j), ValueError, "must be real"),
        (lambda _: kdpp.design_score([[0.5]], kernel=kdpp.kernel("lhs", 2)), ValueError, "needs 2"),
    ],
)
def test_mistakes_raise_the_error_that_fits(tree, mistake, error, phrase):
    with pytest.raises(error, match=phrase):
        mistake(tree)
