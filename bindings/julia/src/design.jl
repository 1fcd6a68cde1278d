# Latin hypercubes. Their kernels are made with columns in one piece, as Julia keeps them.

"""
    Design <: AbstractMatrix{Float64}

A Latin hypercube, with one row a point. It acts as its matrix of `points`, which lie within the
bounds. Each column of `levels` holds each of `1:k` once.
"""
struct Design <: AbstractMatrix{Float64}
    points::Matrix{Float64}
    levels::Matrix{Int}
end

blank_design(k::Int, columns::Int)::Design = Design(buffer(Float64, k, columns), buffer(Int, k, columns))

Base.size(design::Design)::Tuple{Int,Int} = size(design.points)
Base.IndexStyle(::Type{Design}) = IndexLinear()
Base.@propagate_inbounds Base.getindex(design::Design, place::Int)::Float64 = design.points[place]

has_designs(kernel::Kernel)::Bool = kernel.name == "lhs"

function dimensions_of(kernel::Kernel)::Int
    has_designs(kernel) ||
        throw(KDPPError(:unsupported, "the $(kernel.name) kernel has items, not designs; use kernel(:lhs, dimensions)"))
    return info(kernel, :dimensions)
end

function require_columns(kernel::Kernel, matrix::AbstractMatrix)::Nothing
    columns = dimensions_of(kernel)
    size(matrix, 2) == columns || refuse("the kernel has $columns dimensions, but the design has $(size(matrix, 2))")
    return nothing
end

"""
    best_design(k, dimensions; options...) -> Design
    best_design(kernel, k; criterion, effort, existing, threads, seed, rng) -> Design

Searches for the Latin hypercube of `k` points that best fills the space. The first form also takes
the options of the kernel `:lhs`, such as `lower` and `upper`.

`criterion` is `:maximin`, `:maxpro`, `:discrepancy` or `:entropy`. The work grows in proportion to
`effort`. `existing` holds points already run, which count towards `k` and come back first. If a
`progress` function returns `:stop`, the result is the best design so far.

```julia
best_design(50, 5; lower = 0, upper = [1, 1, 10, 10, 100], criterion = :maxpro)
```
"""
function best_design(
    kernel::Kernel, k::Integer; seed = nothing, rng::AbstractRNG = default_rng(), existing = nothing, keywords...,
)::Design
    design, start = blank_design(count_of("k", k), dimensions_of(kernel)), seed_of(seed, rng)
    earlier = existing === nothing ? nothing : ByColumns(table(existing))
    closing(Options(:kernel_best_design, (; existing = earlier, keywords...))) do options
        try
            @checked kdpp_kernel_best_design(
                kernel::Handle, k::Csize_t, start::UInt64, options::Handle, design.levels::Sizes,
                design.points::Ptr{Float64}, length(design)::Csize_t,
            )
        catch error
            error isa KDPPError && error.status == :cancelled || rethrow()
        end
    end
    to_one!(design.levels)
    return design
end

"""
    design_score(points; criterion = :maximin, lower = 0, upper = 1) -> Float64
    design_score(kernel, points; criterion = :maximin, threads) -> Float64

Scores any points within the bounds, after scaling them to the unit cube. Higher is better for
`:maximin` (the smallest distance) and `:entropy`; lower for `:maxpro` and `:discrepancy`.
"""
function design_score(kernel::Kernel, points::Any; keywords...)::Float64
    values, out = table(points), Ref(0.0)
    require_columns(kernel, values)
    closing(Options(:kernel_design_score, keywords)) do options
        @checked kdpp_kernel_design_score(
            kernel::Handle, size(values, 1)::Csize_t, values::Ptr{Float64}, options::Handle, out::Ref{Float64},
        )
    end
    return out[]
end

log_det(kernel::Kernel, design::Design)::Float64 = log_det(kernel, design.levels)

function log_det(kernel::Kernel, levels::AbstractMatrix)::Float64
    require_columns(kernel, levels)
    numbers, out = Int[from_one("level", level) for level in levels], Ref(0.0)
    @checked kdpp_kernel_design_log_det(kernel::Handle, size(numbers, 1)::Csize_t, numbers::Sizes, out::Ref{Float64})
    return out[]
end
