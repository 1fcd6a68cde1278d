"""
Picks diverse subsets, as samples of k-determinantal point processes.

```julia
sample(read_tree("birds.nwk"), 200)   # 200 tips that spread over the tree
best_design(50, 5)                    # the best Latin hypercube of 50 points in 5 dimensions
```

For more control, make a [`kernel`](@ref), then a [`sampler`](@ref), and call `rand` on it.
"""
module KDPP

using Libdl: Libdl
using LinearAlgebra: LinearAlgebra, Adjoint, Transpose, dot, issymmetric
using Random: Random, AbstractRNG, default_rng
using SparseArrays: SparseArrays, SparseMatrixCSC, issparse, nnz, nonzeros, nzrange, rowvals, sparse

export KDPPError, read_tree, read_graph, kernel, kernels, load_plugin, labels, submatrix, log_det
export sampler, draw, sample, best, log_probability, inclusion, error_bound
export diversity, newick, representatives, commute_time, best_design, design_score
export to_marginal, to_likelihood, restrict, condition, next_item, log_inclusion, covariance
export size_moments, size_distribution, fit

# Other packages export these names too, so they are written with `KDPP.` in front.
public Tree, Graph, Kernel, Sampler, Design, Description, describe, info, method, version
public find, sources, is_marginal, distance, nodes, leaves, parents, lengths, taxon_names, taxon_ranks
public vertices, edges, edge_list, weights, components, membership

include("library.jl")
include("errors.jl")
include("handle.jl")
include("progress.jl")
include("call.jl")
include("convert.jl")
include("options.jl")
include("tree.jl")
include("graph.jl")
include("kernel.jl")
include("items.jl")
include("registry.jl")
include("closures.jl")
include("arrays.jl")
include("queries.jl")
include("distances.jl")
include("design.jl")
include("sampler.jl")
include("model.jl")
include("learn.jl")
include("shortcuts.jl")
include("show.jl")
include("precompile.jl")

end
