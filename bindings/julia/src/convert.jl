# Julia's values as C takes them.

const Label = Union{AbstractString,Symbol}
const Path = AbstractString
"An array of `size_t`, which has the bits of an `Int` wherever both can hold the value."
const Sizes = Ptr{Int}
const Output = Ref{Ptr{Cvoid}}

string_or_nothing(text::Cstring)::Union{String,Nothing} =
    text == C_NULL ? nothing : unsafe_string(text)

or_null(value::Any) = value === nothing ? C_NULL : value

function count_of(name::String, value::Integer)::Int
    0 <= value <= typemax(Int) || refuse("$name must be from 0 to $(typemax(Int)), not $value")
    return value
end

"The seed given, or else one from `rng`."
seed_of(::Nothing, rng::AbstractRNG)::UInt64 = rand(rng, UInt64) >> 1
function seed_of(seed::Integer, ::AbstractRNG)::UInt64
    0 <= seed <= typemax(UInt64) || refuse("seed must be from 0 to 2^64 - 1, not $seed")
    return seed
end

function from_one(what::String, number::Real)::Int
    isinteger(number) && !(number isa Bool) && 1 <= number <= typemax(Int) ||
        refuse("there is no $what $number: they are whole numbers that count from 1")
    return Int(number) - 1
end
from_one(what::String, other::Any) = refuse("there is no $what $(repr(other)): give its number")

"One item stands for a collection of it."
several(items::Any) = items isa Union{Number,Label} ? (items,) : items

to_one!(numbers::Array{Int})::Array{Int} = numbers .+= 1

"An array for the library to fill."
function buffer(::Type{T}, dims::Vararg{Int,N})::Array{T,N} where {T,N}
    bytes = prod(Float64, dims) * (isbitstype(T) ? sizeof(T) : sizeof(Ptr{Cvoid}))
    # Asking the system takes longer than a small draw.
    bytes < 2^28 || bytes <= Sys.total_memory() ||
        throw(KDPPError(:too_large, "a result of $(join(dims, " × ")) values does not fit in memory"))
    array = Array{T,N}(undef, dims)
    @quick kdpp_advise_filling(array::Ptr{Cvoid}, sizeof(array)::Csize_t)::Cvoid
    return array
end

"Reals in one piece, copied only if they must be. A gap becomes NaN."
reals(values::Vector{Float64})::Vector{Float64} = values
reals(values::Any)::Vector{Float64} = vec(Float64[real_of(value) for value in values])

real_of(value::Real)::Float64 = value
real_of(::Union{Missing,Nothing})::Float64 = NaN
real_of(other::Any) = refuse("expected a real number, not $(repr(other))")

"A table of reals with one row an item: a matrix, a vector of rows, or a named tuple of columns."
table(values::Matrix{Float64})::Matrix{Float64} = values
table(values::AbstractMatrix{<:Real})::Matrix{Float64} = Matrix{Float64}(values)
table(values::AbstractMatrix)::Matrix{Float64} = reshape(reals(values), size(values))
table(columns::NamedTuple)::Matrix{Float64} = stack(reals, values(columns))
function table(rows::AbstractVector)::Matrix{Float64}
    isempty(rows) && return zeros(0, 1)
    allequal(length, rows) || refuse("the rows of a table must all have the same length")
    return stack(reals, rows; dims = 1)
end
function table(other::Any)::Matrix{Float64}
    applicable(Matrix, other) || refuse("expected a matrix, not a $(typeof(other))")
    return table(Matrix(other))
end

"One label for each of `count` things, as C strings; a gap becomes an empty one."
label_texts(::Nothing, ::Int, ::String) = nothing
function label_texts(labels::Any, count::Int, things::String)::Vector{String}
    one_each("labels", labels, count, things)
    return vec(String[label === nothing || label === missing ? "" : string(label) for label in labels])
end

function one_each(name::String, values::Any, count::Int, things::String)::Nothing
    values === nothing || length(values) == count ||
        refuse("there are $count $things, but $(length(values)) $name")
    return nothing
end

"The place of each label, or 0 if it has several."
function places_of(labels::Vector{String})::Dict{String,Int}
    places = sizehint!(Dict{String,Int}(), length(labels))
    for (place, label) in enumerate(labels)
        isempty(label) || (places[label] = haskey(places, label) ? 0 : place)
    end
    return places
end

function place_of(places::Dict{String,Int}, label::Any)::Int
    place = get(() -> refuse("nothing has the label \"$label\""), places, string(label))
    return place > 0 ? place : refuse("the label \"$label\" is not unique; give a number")
end
