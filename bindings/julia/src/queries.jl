# What a kernel says about sets of its items.

"""
    submatrix(kernel, items) -> Matrix{Float64}

The kernel's entries among some items, in the order given.
"""
function submatrix(kernel::Kernel, items::Any)::Matrix{Float64}
    numbers = item_numbers(kernel, items)
    out = buffer(Float64, length(numbers), length(numbers))
    @checked kdpp_kernel_submatrix_by_columns(
        kernel::Handle, numbers::Sizes, length(numbers)::Csize_t, out::Ptr{Float64}, length(out)::Csize_t,
    )
    return out
end

Base.Matrix(kernel::Kernel)::Matrix{Float64} = submatrix(kernel, :)
Base.getindex(kernel::Kernel, row::Union{Integer,Label}, column::Union{Integer,Label})::Float64 =
    submatrix(kernel, (row, column))[1, 2]

"""
    log_det(kernel, items) -> Float64
    log_det(kernel, design) -> Float64

The log determinant of the kernel's entries among some items, or `-Inf` if they are singular. For
the kernel `:lhs`, give a [`Design`](@ref) or a matrix of levels. `logdet` does the same.
"""
function log_det(kernel::Kernel, items::Any)::Float64
    numbers, out = item_numbers(kernel, items), Ref(0.0)
    @checked kdpp_kernel_log_det(kernel::Handle, numbers::Sizes, length(numbers)::Csize_t, out::Ref{Float64})
    return out[]
end

LinearAlgebra.logdet(kernel::Kernel, items::Any)::Float64 = log_det(kernel, items)

"""
    best(kernel, k; quality, include, exclude, threads) -> Vector{Int}
    best(data, k; kernel, options...)

A near-most-likely set of `k` items, in ascending order. Data is taken, and its items are given
back, as by [`sample`](@ref).
"""
function best(kernel::Kernel, k::Integer; keywords...)::Vector{Int}
    count = count_of("k", k)
    items = buffer(Int, count)
    closing(Options(:best, keywords; kernel)) do options
        @checked kdpp_kernel_best(kernel::Handle, count::Csize_t, options::Handle, items::Sizes, length(items)::Csize_t)
    end
    return to_one!(items)
end

"""
    diversity(kernel, items) -> Float64

The phylogenetic diversity of some items of a tree's kernel: the total weight of the branches that
join them to the root. A `Tree` stands for its default kernel.
"""
function diversity(kernel::Kernel, items::Any)::Float64
    numbers, out = item_numbers(kernel, items), Ref(0.0)
    @checked kdpp_kernel_diversity(kernel::Handle, numbers::Sizes, length(numbers)::Csize_t, out::Ref{Float64})
    return out[]
end

"""
    newick(kernel, items; naming) -> String

The tree pruned to some items, as Newick, with every distance from the root kept. A `Tree` stands
for its default kernel.
"""
function newick(kernel::Kernel, items::Any; keywords...)::String
    numbers, needed = item_numbers(kernel, items), Ref(0)
    return closing(Options(:kernel_newick, keywords)) do options
        write!(text::Vector{UInt8}) = @checked kdpp_kernel_newick(
            kernel::Handle, numbers::Sizes, length(numbers)::Csize_t, options::Handle,
            text::Ptr{UInt8}, length(text)::Csize_t, needed::Sizes,
        )
        # Room enough for nearly any labels saves writing the tree twice.
        text = buffer(UInt8, 128length(numbers))
        try
            write!(text)
        catch error
            error isa KDPPError && needed[] > length(text) || rethrow()
            write!(resize!(text, needed[]))
        end
        String(resize!(text, needed[] - 1))
    end
end

const Nearest = @NamedTuple{nearest::Vector{Int}, distance::Vector{Float64}}

"""
    representatives(kernel, chosen) -> (; nearest, distance)

For every item of a tree's kernel, the nearest of the chosen items and the total weight of the
branches between them.
"""
function representatives(kernel::Kernel, chosen::Any)::Nearest
    numbers = item_numbers(kernel, chosen)
    nearest, distance = buffer(Int, length(kernel)), buffer(Float64, length(kernel))
    @checked kdpp_kernel_representatives(
        kernel::Handle, numbers::Sizes, length(numbers)::Csize_t, nearest::Sizes, distance::Ptr{Float64},
        length(nearest)::Csize_t,
    )
    return (; nearest = to_one!(nearest), distance)
end
