const ADJACENCY = [0 1 2 0; 1 0 1 0; 2 1 0 3; 0 0 3 0]
const LAPLACIAN = Diagonal(vec(sum(ADJACENCY; dims = 2))) - ADJACENCY

@testset "every form of input gives the same graph" begin
    half = sparse(triu(ADJACENCY))
    graphs = [
        Graph(ADJACENCY), Graph(sparse(ADJACENCY); repeats = :sum), Graph(half), Graph(Symmetric(half)),
        Graph([1 => 2, 1 => 3, 2 => 3, 3 => 4]; weights = [1, 2, 1, 3]),
        Graph([("a", "b"), ("a", "c"), ("b", "c"), ("c", "d")]; weights = [1, 1 / 2, 1, 1 / 3], weight_is = :length),
        read_graph(IOBuffer("from,to,x,y\na,b,9,1\na,c,9,2\nb,c,9,1\nc,d,9,3\n"); weight_column = 4),
    ]
    for graph in graphs
        @test sparse(graph) ≈ ADJACENCY
    end
    @test repr(graphs[1]) == "KDPP.Graph(4 vertices, 4 edges, 1 component)"
    @test find(graphs[end], "c") == 3
    @test sample(graphs[end-1], 3; exclude = "b") == ["a", "c", "d"]
    @test KDPP.membership(Graph([1 => 3]; vertices = 4)) == [1, 2, 1, 3]
    mktempdir() do folder
        path = joinpath(folder, "edges.txt")
        write(path, "10 20\n20 30\n")
        @test labels(kernel(:laplacian_pinv, path)) == ["10", "20", "30"]
    end
end

@testset "kernels" begin
    graph, laplacian = Graph(ADJACENCY), :combinatorial
    @test Matrix(kernel(graph; laplacian)) ≈ pinv(LAPLACIAN)
    @test Matrix(kernel(:diffusion, sparse(ADJACENCY), 0.5; laplacian)) ≈ exp(-0.5LAPLACIAN) atol = 1e-6
    @test tr(Matrix(kernel(:low_frequency, graph; rank = 2))) ≈ 2
    spanning = KDPP.edge_list(graph, sample(graph; kernel = :spanning_tree, seed = 1))
    @test length(spanning) == 3 && KDPP.components(Graph(spanning)) == 1
end

@testset "distances" begin
    roads = Graph(["a" => "b", "b" => "c", "x" => "y"]; weights = [1, 0.5, 1])
    @test representatives(roads, "c") == (; nearest = [3, 3, 3, 0, 0], distance = [3, 2, 0, Inf, Inf])
    @test commute_time(roads, "a", 3) ≈ 2 * 1.5 * 3
    @test commute_time(roads, :a, :x) == Inf
end

@testset "bad input" begin
    @refused :invalid_argument "square" Graph(ones(2, 3))
    @refused :invalid_argument "no vertex 0" Graph([0 => 1])
    @refused :invalid_argument "5" Graph([1 => 5]; vertices = 2)
    @refused :invalid_argument "two ends" Graph([(1, 2, 0.5)])
    @refused :invalid_argument "1 edges, but 2 weights" Graph([1 => 2]; weights = [1, 2])
    @refused :invalid_argument "\"c\"" Graph(["a" => "c"]; labels = ["a", "b"])
    @refused :invalid_argument "-1" Graph([0 -1; -1 0])
end
