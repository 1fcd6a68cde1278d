# The common jobs run once while the package is compiled, so that a user's first call is quick.

if Base.generating_output() && isfile(library_path())
    let tree = parse(Tree, "((a:1,b:1):1,c:2);"), graph = parse(Graph, "a b\nb c\n"), matrix = [2.0 1.0; 1.0 2.0]
        newick(tree, sample(tree, 2))
        best(tree, 2)
        sample(graph, 1)
        sample(matrix, 1; kernel = :points)
        best_design(3, 2)
        for made in (kernel(tree), kernel(graph), kernel(matrix), kernel((i, j) -> Float64(i == j), 2))
            walk = sampler(made, 1)
            log_probability(walk, rand(walk))
            rand(default_rng(), walk), rand(walk, 2), inclusion(walk), labels(made), Matrix(made), repr(walk)
        end
        precompile(read_tree, (String,))
        precompile(read_graph, (String,))
    end
end
