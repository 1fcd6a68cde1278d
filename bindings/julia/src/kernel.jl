"""
    Kernel

A matrix over items, made by [`kernel`](@ref). It is immutable, and tasks may share it. `length`
gives the number of items, `kernel[i, j]` an entry, and `Matrix(kernel)` all of them.
"""
struct Kernel <: Owner
    handle::Handle
    name::String
    "The keyword `labels`: one for each item, where the input had none of its own."
    labels::Union{Vector{String},Nothing}
    "The item that has each of those labels, or 0 if several do."
    places::Union{Dict{String,Int},Nothing}
end

"""
Makes a kernel with `create(options, out)`. It keeps `roots` alive, and holds about `bytes` besides
its items' own.
"""
function new_kernel(
    create::F, name::String, options::Options; roots = nothing, labels = nothing, bytes::Real = 0,
)::Kernel where {F}
    out = Ref(C_NULL)
    closing(options -> create(options, out), options)
    (; guard, progress) = options.handle
    handle = Handle(:kernel, out[], @address(kdpp_kernel_free); roots, guard, progress)
    made = Kernel(handle, name, nothing, nothing)
    weigh!(handle, bytes + 16.0length(made))
    return labelled(made, labels)
end

labelled(kernel::Kernel, ::Nothing)::Kernel = kernel
function labelled(kernel::Kernel, labels::Any)::Kernel
    texts = label_texts(labels, length(kernel), "items")
    return Kernel(kernel.handle, kernel.name, texts, places_of(texts))
end

Base.length(kernel::Kernel)::Int = @quick kdpp_kernel_size(kernel::Handle)::Csize_t
Base.size(kernel::Kernel)::Tuple{Int,Int} = (length(kernel), length(kernel))
Base.size(kernel::Kernel, dimension::Integer)::Int = dimension <= 2 ? size(kernel)[dimension] : 1
Base.lastindex(kernel::Kernel, dimension::Integer)::Int = size(kernel, dimension)

"""
    is_marginal(kernel) -> Bool

Whether the entries are those of the marginal kernel K, and not of L.
"""
is_marginal(kernel::Kernel)::Bool = (@quick kdpp_kernel_is_marginal(kernel::Handle)::Cint) != 0

"""
    info(kernel, name)

What the kernel worked out for itself, such as `:rank`, `:bandwidth`, `:log_likelihood` or
`:converged`. `:matrix` and `:features` have one row an item. An unknown name lists the known ones.
"""
function info(kernel::Kernel, name::Label)
    key, count = Symbol(name), Ref(0)
    fetch!(values::Vector{Float64}) = @checked kdpp_kernel_info(
        kernel::Handle, key::Cstring, values::Ptr{Float64}, length(values)::Csize_t, count::Sizes,
    )
    values = zeros(1)
    try
        fetch!(values)
        resize!(values, count[])
    catch error
        error isa KDPPError && count[] > 1 || rethrow()
        values = buffer(Float64, count[])
        fetch!(values)
    end
    key in (:matrix, :features) && return permutedims(reshape(values, :, length(kernel)))
    key in (:bandwidth, :lower, :upper) || length(values) != 1 || return scalar(key, only(values))
    return values
end

scalar(name::Symbol, value::Float64)::Real =
    name == :converged ? value != 0 : name in (:rank, :dimensions, :iterations) ? Int(value) : value

"The same kernel under a handle of its own, which stays usable when the first is closed."
shared(kernel::Kernel)::Kernel = Kernel(shared(kernel.handle), kernel.name, kernel.labels, kernel.places)
