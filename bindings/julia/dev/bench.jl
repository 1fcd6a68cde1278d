# The jobs of benches/languages/c.py through this package. The argument is the folder of inputs.

using KDPP

in_folder(name::String)::String = joinpath(only(ARGS), name)
list(name::String)::Vector{Float64} = reinterpret(Float64, read(in_folder(name)))
table(name::String, columns::Int)::Matrix{Float64} = reshape(list(name), :, columns)
from_one(values::Array{Float64})::Array{Int} = Int.(values) .+ 1

function gaussian(points::Matrix{Float64}, i::Int, j::Int)::Float64
    squared = 0.0
    for column in 1:5
        squared += @inbounds (points[column, i] - points[column, j])^2
    end
    return exp(-2squared)
end

function jobs()::Dict{String,Function}
    parents, lengths, quality = from_one(list("parents")), list("lengths"), list("quality")
    ends, baskets = from_one(table("ends", 2)), from_one(table("baskets", 3))
    points, features = table("points", 5), table("features", 50)
    matrix = table("matrix", isqrt(length(list("matrix"))))
    n, k, edges, sets = length(parents), size(baskets, 1), ends[:, 1] .=> ends[:, 2], collect.(eachrow(baskets))
    few, some, half = round(Int, sqrt(k)), 1:length(quality)÷10, 1:size(matrix, 1)÷2

    tree, graph, grid = KDPP.Tree(parents; lengths), KDPP.Graph(edges), read_graph(in_folder("grid.edges"))
    tips, cloud, dense = kernel(tree), kernel(:points, points; borrow = true), kernel(matrix; borrow = true)
    marginal, lhs = to_marginal(dense), kernel(:lhs, 5)
    on_one, on_two = (sampler(tips, 50; seed = 1, draws = 500, threads) for threads in 1:2)
    by_rows, line, tiny = permutedims(points), points[:, 1], matrix[1:20, 1:20]
    levels, scored = repeat(1:k, 1, 5), points[1:10few, :]
    return Dict(
        "tree from parents" => () -> close(KDPP.Tree(parents)),
        "tree from a file" => () -> close(read_tree(in_folder("tree.csv"))),
        "intersection" => () -> sample(tree, 200; seed = 1),
        "quality" => () -> sample(tips, 200; seed = 1, quality),
        "exclude" => () -> sample(tips, 200; seed = 1, exclude = some),
        "later draws" => () -> draw(seekstart(on_one), 500),
        "two threads" => () -> draw(seekstart(on_two), 500),
        "best of a tree" => () -> best(tips, 200),
        "inclusion" => () -> inclusion(on_one),
        "log_probability" => () -> log_probability(sampler(tips, 50; seed = 1), 1:50),
        "diversity" => () -> diversity(tips, some),
        "newick" => () -> newick(tips, some),
        "representatives" => () -> representatives(tips, 1:50),
        "graph from edges" => () -> close(KDPP.Graph(edges; vertices = n)),
        "graph from a file" => () -> close(read_graph(in_folder("grid.edges"))),
        "laplacian_pinv" => () -> sample(graph, 200; seed = 1),
        "spanning_tree" => () -> sample(kernel(:spanning_tree, graph); seed = 1),
        "diffusion" => () -> sample(grid, 10; kernel = :diffusion, time = 1, seed = 1),
        "low_frequency" => () -> sample(grid, 10; kernel = :low_frequency, rank = 10, seed = 1),
        "nearest" => () -> representatives(grid, 1:50),
        "commute_time" => () -> commute_time(read_graph(in_folder("grid.edges")), 1, 2),
        "points" => () -> sample(points, 50; kernel = :points, seed = 1),
        "features" => () -> sample(features, 20; kernel = :features, seed = 1),
        "best of points" => () -> best(cloud, 20),
        "function" => () -> sample(kernel((i, j) -> gaussian(by_rows, i, j), n), 50; seed = 1),
        "ascents" => () -> sample(kernel(:ascents, n); seed = 1),
        "orthogonal_polynomial" => () -> sample(line; kernel = :orthogonal_polynomial, rank = 10, seed = 1),
        "dense" => () -> sample(matrix, 20; seed = 1),
        "any size" => () -> sample(marginal; seed = 1),
        "submatrix" => () -> Matrix(dense),
        "log_det" => () -> log_det(dense, half),
        "to_marginal" => () -> close(to_marginal(dense)),
        "to_likelihood" => () -> close(to_likelihood(marginal)),
        "restrict" => () -> close(restrict(marginal, half)),
        "condition" => () -> close(condition(marginal; include = 1:5)),
        "next_item" => () -> next_item(marginal, 1:5),
        "log_inclusion" => () -> log_inclusion(marginal, half),
        "covariance" => () -> covariance(marginal),
        "size_moments" => () -> size_moments(marginal),
        "size_distribution" => () -> size_distribution(marginal),
        "distance" => () -> KDPP.distance(marginal, marginal),
        "draw_design" => () -> sample(lhs, k; seed = 1),
        "best_design" => () -> best_design(lhs, few; seed = 1),
        "design_score" => () -> design_score(lhs, scored),
        "design_log_det" => () -> log_det(lhs, levels),
        "fit" => () -> fit(sets, 30; seed = 1),
        "small" => () -> foreach(_ -> sample(tiny, 5), 1:100),
    )
end

const JOBS = jobs()
for (run, name) in enumerate(eachline())
    seconds = @elapsed JOBS[name]()
    iseven(run) && GC.gc(seconds > 0.02)
    println(seconds, " 0")
    flush(stdout)
end
