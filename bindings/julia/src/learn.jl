# Learning a kernel from observed sets.

"""
    fit(sets, [n]; labels, method, rank, penalty, iterations, threads, seed, rng) -> Kernel

Fits a symmetric L on `n` items to observed sets, each a collection of numbers or of labels. By
default `n` is the largest number, and `labels` are those seen, in order of first appearance.
[`info`](@ref) then gives `:log_likelihood`, `:converged` and `:features`.

```julia
shop = fit([["tea", "milk"], ["coffee", "milk"], ["tea"], String[]])
labels(shop, next_item(shop, ["milk"]).item)
```
"""
function fit(
    sets::Any, n::Union{Integer,Nothing} = nothing;
    labels = nothing, seed = nothing, rng::AbstractRNG = default_rng(), keywords...,
)::Kernel
    sets isa AbstractMatrix && refuse("give a vector of sets; for the columns of a matrix, that is `eachcol(draws)`")
    any(set -> set isa Label, sets) && refuse("each set must be a collection of items, not one label")
    if labels === nothing && any(set -> any(item -> item isa Label, set), sets)
        labels = unique(String[string(item) for set in sets for item in set])
    end
    places = labels === nothing ? nothing : places_of(label_texts(labels, length(labels), "items"))
    offsets, items = flattened(sets, places)
    count = count_of("n", @something n (labels === nothing ? 1 + maximum(items; init = -1) : length(labels)))
    one_each("labels", labels, count, "items")
    # The method of moments uses no randomness, and so takes no seed.
    seed === nothing && string(get(keywords, :method, "")) == "moments" || (seed = seed_of(seed, rng))
    return new_kernel("fitted", Options(:fit, (; seed, keywords...)); labels) do options, out
        @checked kdpp_fit(
            count::Csize_t, (length(offsets) - 1)::Csize_t, offsets::Sizes, items::Sizes, options::Handle, out::Output,
        )
    end
end

"Where each set starts, and all their items, both counted from 0."
function flattened(sets::Any, places::Union{Dict{String,Int},Nothing})::NTuple{2,Vector{Int}}
    offsets, items = [0], Int[]
    for set in sets
        for item in set
            push!(items, item isa Label ? place_of(places, item) - 1 : from_one("item", item))
        end
        push!(offsets, length(items))
    end
    return offsets, items
end

"""
    distance(a, b; norm = :frobenius) -> Float64

The least norm of `A - DBD` over diagonal matrices `D` of signs, which leave a process the same.
`norm` may also be `:max`. Past 24 items the Frobenius norm is an upper bound.
"""
function distance(a::Kernel, b::Kernel; keywords...)::Float64
    out = Ref(0.0)
    closing(Options(:kernel_distance, keywords)) do options
        @checked kdpp_kernel_distance(a::Handle, b::Handle, options::Handle, out::Ref{Float64})
    end
    return out[]
end
