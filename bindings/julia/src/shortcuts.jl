# The common jobs in one line, from data to answer.

"Those of the keywords that `call` takes, and the rest. Both halves report progress."
function split_keywords(call::Symbol, keywords::AbstractDict)::NTuple{2,Vector{Pair{Symbol,Any}}}
    own, rest = Pair{Symbol,Any}[], Pair{Symbol,Any}[]
    for keyword in append_keywords!(Pair{Symbol,Any}[], keywords)
        name = first(keyword)
        is_own = name in (:seed, :rng) || type_of(name, options_of(call)) !== nothing
        (is_own || name == :progress) && push!(own, keyword)
        is_own || push!(rest, keyword)
    end
    return own, rest
end

"Runs `choose(kernel, keywords)` on a kernel that lasts for this call, and names the items chosen."
function on_data(choose::F, call::Symbol, data::Any, name::Union{Label,Nothing}, keywords::AbstractDict) where {F}
    own, rest = split_keywords(call, keywords)
    if name === nothing
        data isa Path && refuse("say what the file holds: read_tree(path) or read_graph(path)")
        name = data isa Tree ? :intersection : data isa Graph ? :laplacian_pinv : :dense
    end
    # The caller cannot change a table before its kernel is gone.
    text = String(name)
    made = text in TABLE_KERNELS ? table_kernel(text, data; borrow = true, rest...) : kernel(text, data; rest...)
    return closing(made -> named(made, choose(made, own)), made)
end

named(kernel::Kernel, items::Vector{Int})::Vector = map(something, labels(kernel, items), sources(kernel, items))
named(::Kernel, design::Design)::Design = design

"""
    sample([rng], data, [k]; kernel, options...)
    sample([rng], kernel, [k]; options...) -> Vector{Int}

One diverse set of `k` items, or of any size. `data` is a tree, a graph or a square matrix, or
whatever the kernel named by `kernel` is made from. The options are those of that kernel and of
[`sampler`](@ref), which is faster for many draws.

From data, each item comes back as its label, or else as its node, vertex, edge or row.

```julia
sample(read_tree("birds.nwk"), 200)
sample(rand(10_000, 2), 50; kernel = :points, bandwidth = 0.1)
```
"""
function sample(data::Any, k::Union{Integer,Nothing} = nothing; kernel = nothing, keywords...)
    return on_data((made, own) -> sample(made, k; own...), :sampler, data, kernel, keywords)
end

function sample(
    kernel::Kernel, k::Union{Integer,Nothing} = nothing; seed = nothing, rng::AbstractRNG = default_rng(), keywords...,
)
    return closing(draw, sampler(kernel, k; seed = seed_of(seed, rng), keywords...))
end

sample(rng::AbstractRNG, data::Any, k::Union{Integer,Nothing} = nothing; keywords...) =
    sample(data, k; rng, keywords...)
sample(rng::AbstractRNG, size::Union{Integer,Nothing}; keywords...) = sample(size; rng, keywords...)

best(data::Any, k::Integer; kernel = nothing, keywords...)::Vector =
    on_data((made, own) -> best(made, k; own...), :best, data, kernel, keywords)

function best_design(k::Integer, dimensions::Integer; keywords...)::Design
    own, rest = split_keywords(:kernel_best_design, keywords)
    return closing(lhs -> best_design(lhs, k; own...), kernel(:lhs, dimensions; rest...))
end

function design_score(points::Any; keywords...)::Float64
    values, (own, rest) = table(points), split_keywords(:kernel_design_score, keywords)
    return closing(lhs -> design_score(lhs, values; own...), kernel(:lhs, size(values, 2); rest...))
end

"Runs `ask(kernel, items)` on a tree's default kernel. Numbers are nodes, as `sample` gives them."
function on_tree(ask::F, tree::Tree, tips::Any; keywords...) where {F}
    return closing(kernel(tree; keywords...)) do made
        list = several(tips)
        nodes = any(tip -> tip isa Integer, list) ? sources(made) : Int[]
        ask(made, [tip isa Integer ? item_of(tip, nodes) : tip for tip in list])
    end
end

function item_of(node::Integer, nodes::Vector{Int})::Int
    items = searchsorted(nodes, node)
    return isempty(items) ? refuse("node $node is not among the kernel's items") : first(items)
end

diversity(tree::Tree, tips::Any; keywords...)::Float64 = on_tree(diversity, tree, tips; keywords...)
newick(tree::Tree, tips::Any; naming = nothing, keywords...)::String =
    on_tree((made, items) -> newick(made, items; naming), tree, tips; keywords...)
