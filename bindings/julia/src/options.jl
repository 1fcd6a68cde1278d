# Keywords as options, converted by the library's own description of each call.

@enum OptionType::Cint INT REAL TEXT REALS ITEMS MATRIX TREE GRAPH

"`kdpp_option_info`."
struct OptionInfo
    name::Cstring
    help::Cstring
    default::Cstring
    type::OptionType
end

name_of(info::OptionInfo)::Symbol = @ccall jl_symbol(info.name::Cstring)::Ref{Symbol}

"The options of a C function, named without its prefix."
function options_of(call::Symbol)::Vector{OptionInfo}
    infos, count = Ref{Ptr{OptionInfo}}(), Ref(0)
    check(@quick kdpp_options_describe(call::Cstring, infos::Ref{Ptr{OptionInfo}}, count::Sizes)::Cint)
    return unsafe_wrap(Array, infos[], count[])
end

function type_of(name::Symbol, infos::Vector{OptionInfo})::Union{OptionType,Nothing}
    place = findfirst(info -> name_of(info) == name, infos)
    return place === nothing ? nothing : infos[place].type
end

struct Options <: Owner
    handle::Handle
end

"""
Converts keywords for a call, given by its name or its options. Labels are those of `kernel`.
`guard` is that of the function which the call is about to make into a kernel.
"""
Base.@nospecializeinfer function Options(
    call::Union{Symbol,Vector{OptionInfo}}, @nospecialize(keywords);
    @nospecialize(kernel = nothing), guard::Union{Guard,Nothing} = nothing,
)::Options
    given = Pair{Symbol,Any}[]
    isempty(keywords) || append_keywords!(given, keywords)
    progress = nothing
    for (name, value) in given
        name == :progress && (progress = value)
    end
    pointer = @quick kdpp_options_new()::Ptr{Cvoid}
    options = Options(Handle(:options, pointer, @address(kdpp_options_free); guard, progress))
    # Even with nothing to show, this is where Ctrl-C gets in.
    callback = @cfunction(report, Cint, (Cstring, UInt64, UInt64, Ptr{Cvoid}))
    check(@quick kdpp_options_set_progress(options::Handle, callback::Ptr{Cvoid}, C_NULL::Ptr{Cvoid})::Cint)
    isempty(given) && return options
    infos = call isa Symbol ? options_of(call) : call
    for (name, value) in given
        name == :progress || value === nothing ||
            set!(options, name, converted(type_of(name, infos), name, value, kernel))
    end
    return options
end

Base.@nospecializeinfer function append_keywords!(given::Vector{Pair{Symbol,Any}}, @nospecialize(keywords))
    keywords isa Vector && return append!(given, keywords)
    named = keywords isa NamedTuple ? keywords : getfield(keywords, :data)
    for place in 1:nfields(named)
        push!(given, Pair{Symbol,Any}(fieldname(typeof(named), place), getfield(named, place)))
    end
    return given
end

"Items that already count from 0."
struct ItemList
    numbers::Vector{Int}
end

"A matrix that is passed as it lies in memory, to a call that has been told so."
struct ByColumns
    matrix::Matrix{Float64}
end

"A value in the form that `set!` takes. What does not suit its option is left for the library to refuse."
Base.@nospecializeinfer function converted(
    type::Union{OptionType,Nothing}, name::Symbol, @nospecialize(value), @nospecialize(kernel),
)
    type === nothing && return 0
    type == ITEMS && return ItemList(item_numbers(kernel, value))
    type == REALS && is_named(value) && return in_item_order(kernel, name, value)
    type == MATRIX && !(value isa Union{ByColumns,Number,Label}) && return table(value)
    type == TREE && value isa Path && return read_tree(value)
    type == GRAPH && value isa Path && return read_graph(value)
    type == GRAPH && value isa AbstractArray && return Graph(value)
    # A tax id or a column's number.
    type == TEXT && value isa Integer && return string(value)
    return value
end

set!(::Options, name::Symbol, other::Any) = refuse("option \"$name\" cannot be a $(typeof(other))")

function set!(options::Options, name::Symbol, value::Integer)::Nothing
    typemin(Int64) <= value <= typemax(Int64) || return set!(options, name, Float64(value))
    check(@quick kdpp_options_set_int(options::Handle, name::Cstring, value::Int64)::Cint)
end

set!(options::Options, name::Symbol, value::Real)::Nothing =
    check(@quick kdpp_options_set_real(options::Handle, name::Cstring, value::Float64)::Cint)

set!(options::Options, name::Symbol, value::Label)::Nothing =
    check(@quick kdpp_options_set_text(options::Handle, name::Cstring, String(value)::Cstring)::Cint)

function set!(options::Options, name::Symbol, list::Union{AbstractVector,Tuple})::Nothing
    values = reals(list)
    @checked kdpp_options_set_reals(options::Handle, name::Cstring, values::Ptr{Float64}, length(values)::Csize_t)
end

set!(options::Options, name::Symbol, (; numbers)::ItemList)::Nothing =
    @checked kdpp_options_set_items(options::Handle, name::Cstring, numbers::Sizes, length(numbers)::Csize_t)

set!(options::Options, name::Symbol, (; matrix)::ByColumns)::Nothing =
    set_matrix!(options, name, matrix, size(matrix)...)

set!(options::Options, name::Symbol, matrix::Matrix{Float64})::Nothing =
    set_matrix!(options, name, permutedims(matrix), size(matrix)...)

function set_matrix!(options::Options, name::Symbol, values::Matrix{Float64}, rows::Int, columns::Int)::Nothing
    @checked kdpp_options_set_matrix(
        options::Handle, name::Cstring, values::Ptr{Float64}, rows::Csize_t, columns::Csize_t,
    )
end
