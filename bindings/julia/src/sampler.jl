"""
    Sampler{T}

A law with its method set up, made by [`sampler`](@ref). Its draws are of type `T`: a `Vector{Int}`
of items, or a [`Design`](@ref). Tasks that share one take turns; `copy` makes another, at the cost
of the set-up.
"""
struct Sampler{T} <: Owner
    handle::Handle
    kernel::Kernel
    "The size of a draw, or `nothing` for any size."
    k::Union{Int,Nothing}
    "Without one, each call takes its position in the sequence of seed 0 from Julia's generator."
    seed::Union{UInt64,Nothing}
    options::Options
    turn::ReentrantLock
    "Room for a draw of any size."
    scratch::Vector{Int}
end

"""
    sampler(kernel, k; seed, options...) -> Sampler
    sampler(kernel; seed, options...) -> Sampler

Sets up draws of exactly `k` items, or of any size. Draw with `rand` or [`draw`](@ref). Without a
`seed`, each call takes its randomness from Julia's generator. With one, the draws are a numbered
sequence, the same in every language, in which `seek` moves.

`KDPP.describe(sampler)` lists the options. Among them:

  - `draws`: how many draws to expect, so that the fastest method is chosen.
  - `tolerance`: the total variation allowed from the true law; 0 asks for an exact method.
  - `quality`: one value an item, as a vector, or a `Dict` or named tuple by label.
  - `include`, `exclude`: numbers, labels or a mask of the items that must be in, or out.
  - `threads`: how many threads; 0 uses every core.
  - `progress`: `true`, `false`, or a function of `(stage, done, total)` that may return `:stop`.

```julia
s = sampler(kernel(tree), 20; include = ["Homo_sapiens"], draws = 1000)
rand(s, 1000)
```
"""
function sampler(kernel::Kernel, k::Union{Integer,Nothing} = nothing; seed = nothing, keywords...)::Sampler
    size = k === nothing ? nothing : count_of("k", k)
    start = seed === nothing ? nothing : seed_of(seed, default_rng())
    return new_sampler(kernel, size, start, Options(:sampler, keywords; kernel))
end

function new_sampler(kernel::Kernel, k::Union{Int,Nothing}, seed::Union{UInt64,Nothing}, options::Options)::Sampler
    out, start = Ref(C_NULL), something(seed, UInt64(0))
    if k === nothing
        @checked kdpp_sampler_new_any_size(kernel::Handle, start::UInt64, options::Handle, out::Output)
    else
        @checked kdpp_sampler_new(kernel::Handle, (k::Int)::Csize_t, start::UInt64, options::Handle, out::Output)
    end
    (; roots, guard) = kernel.handle
    progress = something(options.handle.progress, Some(kernel.handle.progress))
    handle = Handle(:sampler, out[], @address(kdpp_sampler_free); roots, guard, progress)
    type = has_designs(kernel) ? Design : Vector{Int}
    # Its own share of the kernel answers for labels and sizes after the user's has been closed.
    made = Sampler{type}(handle, shared(kernel), k, seed, options, ReentrantLock(), Int[])
    weigh!(handle, rough_bytes(made))
    return made
end

function rough_bytes(sampler::Sampler)::Float64
    items = Float64(length(sampler.kernel))
    is_factorised = items > 64 && method(sampler) in ("spectral", "lu")
    return 8items * (!is_factorised ? 4 : sampler.kernel.name in ("features", "fitted") ? 64 : items)
end

function Base.close(sampler::Sampler)::Nothing
    foreach(close, (sampler.handle, sampler.kernel.handle, sampler.options.handle))
    return nothing
end

function Base.copy(original::Sampler)::Sampler
    isopen(original) || refuse_closed(original.handle)
    twin = new_sampler(original.kernel, original.k, original.seed, Options(shared(original.options.handle)))
    return original.seed === nothing ? twin : seek(twin, position(original))
end

Base.deepcopy_internal(original::Sampler, seen::IdDict)::Sampler = get!(() -> copy(original), seen, original)
Base.eltype(::Type{Sampler{T}}) where {T} = T

move!(sampler::Sampler, position::UInt64)::Nothing =
    check(@quick kdpp_sampler_seek(sampler::Handle, position::UInt64)::Cint)

position_of(sampler::Sampler)::UInt64 = @quick kdpp_sampler_position(sampler::Handle)::UInt64

require_seed(sampler::Sampler)::Bool =
    sampler.seed !== nothing || refuse("only a sampler with a `seed` has a position")

"""
    seek(sampler, n) -> sampler

Puts a sampler with a seed where it would be after `n` draws, at no cost. As with a stream,
`position(sampler)` is 0 at the start, and `seekstart` goes back there.
"""
function Base.seek(sampler::Sampler, position::Integer)::Sampler
    require_seed(sampler)
    0 <= position <= typemax(UInt64) || refuse("a position must be from 0 to 2^64 - 1, not $position")
    @lock sampler.turn move!(sampler, UInt64(position))
    return sampler
end

Base.seekstart(sampler::Sampler)::Sampler = seek(sampler, 0)

function Base.position(sampler::Sampler)::Integer
    require_seed(sampler)
    position = @lock sampler.turn position_of(sampler)
    return position <= typemax(Int) ? Int(position) : position
end

"Runs `work` at a position that `rng` picks, or else at the sampler's own."
function positioned(work::F, sampler::Sampler, rng::Union{AbstractRNG,Nothing}) where {F}
    @lock sampler.turn begin
        own = position_of(sampler)
        follows_seed = rng === nothing && sampler.seed !== nothing
        follows_seed || move!(sampler, seed_of(nothing, something(rng, default_rng())))
        advances = false
        try
            result = work()
            advances = follows_seed
            return result
        finally
            # It fails, and rightly, if a callback has closed the sampler or is using it.
            advances || isopen(sampler) && @quick kdpp_sampler_seek(sampler::Handle, own::UInt64)::Cint
        end
    end
end

function next(sampler::Sampler{Vector{Int}})::Vector{Int}
    k, count = sampler.k, Ref(0)
    items = k === nothing ? resize!(sampler.scratch, length(sampler.kernel)) : buffer(Int, k)
    @checked kdpp_sampler_draw(sampler::Handle, items::Sizes, length(items)::Csize_t, count::Sizes)
    return to_one!(k === nothing ? items[1:count[]] : items)
end

function next(sampler::Sampler{Design})::Design
    design = blank_design(sampler.k, dimensions_of(sampler.kernel))
    @checked kdpp_sampler_draw_design(
        sampler::Handle, design.levels::Sizes, design.points::Ptr{Float64}, length(design)::Csize_t,
    )
    to_one!(design.levels)
    return design
end

function next(sampler::Sampler{T}, draws::Int)::Union{Matrix{Int},Vector{T}} where {T}
    T == Design || sampler.k === nothing || return next_table(sampler, draws)
    return map!(_ -> next(sampler), buffer(T, draws), 1:draws)
end

function next_table(sampler::Sampler, draws::Int)::Matrix{Int}
    items = buffer(Int, sampler.k::Int, draws)
    @checked kdpp_sampler_draw_many(sampler::Handle, draws::Csize_t, items::Sizes, length(items)::Csize_t)
    return to_one!(items)
end

"""
    draw([rng], sampler)
    draw([rng], sampler, n)

The next draw, as `rand` gives it. `n` draws of a fixed `k` come as the columns of one `k × n`
matrix, and use the sampler's threads; designs and draws of any size come as a vector.
"""
draw(sampler::Sampler) = positioned(() -> next(sampler), sampler, nothing)
draw(rng::AbstractRNG, sampler::Sampler) = positioned(() -> next(sampler), sampler, rng)
draw(sampler::Sampler, n::Integer) = positioned(() -> next(sampler, count_of("n", n)), sampler, nothing)
draw(rng::AbstractRNG, sampler::Sampler, n::Integer) = positioned(() -> next(sampler, count_of("n", n)), sampler, rng)

one_by_one(draws::Matrix{Int})::Vector{Vector{Int}} = [draws[:, column] for column in axes(draws, 2)]
one_by_one(draws::Vector)::Vector = draws

"""
    rand([rng], sampler)
    rand([rng], sampler, dims...)

One draw, or an array of independent ones. A set is a `Vector{Int}` in ascending order. With `rng`,
the result follows that generator, and the sampler's position stays where it was.
"""
Random.rand(sampler::Sampler) = draw(sampler)
Random.rand(rng::AbstractRNG, trivial::Random.SamplerTrivial{<:Sampler}) = draw(rng, trivial[])
Random.rand(sampler::Sampler, dims::Dims) = reshape(one_by_one(draw(sampler, prod(dims))), dims)
Random.rand(rng::AbstractRNG, sampler::Sampler, dims::Dims) = reshape(one_by_one(draw(rng, sampler, prod(dims))), dims)
Random.rand(sampler::Sampler, n::Integer, more::Integer...) = rand(sampler, Dims((n, more...)))

"""
    method(sampler) -> String

The name of the method in use.
"""
method(sampler::Sampler)::String = @quick kdpp_sampler_method(sampler::Handle)::Cstring

"""
    error_bound(sampler) -> Float64

The proven total variation between a draw and the true law: 0 if draws are exact, and 1 if nothing
is proven.
"""
error_bound(sampler::Sampler)::Float64 = @quick kdpp_sampler_error_bound(sampler::Handle)::Float64

"""
    log_probability(sampler, items) -> Float64

The log-probability of a set under the true law, after all the options; `-Inf` if it is impossible.
"""
function log_probability(sampler::Sampler, items::Any)::Float64
    numbers, out = item_numbers(sampler.kernel, items), Ref(0.0)
    @lock sampler.turn @checked kdpp_sampler_log_probability(
        sampler::Handle, numbers::Sizes, length(numbers)::Csize_t, out::Ref{Float64},
    )
    return out[]
end

"""
    inclusion(sampler) -> Vector{Float64}

Each item's probability of being drawn, under the true law.
"""
function inclusion(sampler::Sampler)::Vector{Float64}
    out = buffer(Float64, length(sampler.kernel))
    @lock sampler.turn @checked kdpp_sampler_inclusion(sampler::Handle, out::Ptr{Float64}, length(out)::Csize_t)
    return out
end
