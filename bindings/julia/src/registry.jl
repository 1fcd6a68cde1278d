# Kernels by name.

"""
    kernels() -> Vector{String}

The names that [`kernel`](@ref) takes, those of plugins among them. See also [`describe`](@ref).
"""
kernels()::Vector{String} =
    [@quick kdpp_registry_name((place - 1)::Csize_t)::Cstring for place in 1:@quick kdpp_registry_size()::Csize_t]

"""
    load_plugin(path)

Adds the kernel in a shared library to [`kernels`](@ref). This runs the library's code.
"""
load_plugin(path::Path)::Nothing = @checked kdpp_registry_load(expanduser(path)::Cstring)

function registry_entry(name::String)::Tuple{Cstring,Vector{OptionInfo}}
    help, infos, count = Ref{Cstring}(), Ref{Ptr{OptionInfo}}(), Ref(0)
    check(@quick kdpp_registry_describe(
        name::Cstring, help::Ref{Cstring}, infos::Ref{Ptr{OptionInfo}}, count::Sizes,
    )::Cint)
    return help[], unsafe_wrap(Array, infos[], count[])
end

"""
    Description

What [`describe`](@ref) gives: a `name`, its `help`, and its `options`, each with a `name`, `type`,
`default` (in words, or `nothing` if it is required) and `help`.
"""
struct Description
    name::String
    help::String
    options::Vector{@NamedTuple{name::Symbol, type::Symbol, default::Union{String,Nothing}, help::String}}
end

"""
    describe(name) -> Description
    describe(sampler)

The options of a kind of kernel, or of one of the functions `sampler`, `best`, `best_design`,
`condition`, `fit`, `newick` and `read_graph`.
"""
function describe(name::Label)::Description
    help, infos = registry_entry(String(name))
    return Description(String(name), unsafe_string(help), described(infos))
end

function describe(call::Function)::Description
    calls = (;
        sampler = :sampler, best = :best, best_design = :kernel_best_design, condition = :kernel_condition,
        fit = :fit, newick = :kernel_newick, read_graph = :graph_read,
    )
    haskey(calls, nameof(call)) || refuse("the options of $(nameof(call)) are in its docstring")
    return Description(string(nameof(call)), "", described(options_of(calls[nameof(call)])))
end

# The layout of arrays is this package's business.
described(infos::Vector{OptionInfo})::Vector = [
    (;
        name = name_of(info), type = Symbol(lowercase(string(info.type))),
        default = string_or_nothing(info.default), help = unsafe_string(info.help),
    ) for info in infos if name_of(info) != :layout
]

"""
    kernel(tree; options...)        # the weight of common ancestors
    kernel(graph; options...)       # the pseudo-inverse of the Laplacian
    kernel(matrix; options...)      # as given, dense or sparse
    kernel(f, n; options...)        # f(i, j), for i and j in 1:n
    kernel(f, objects; options...)  # f(objects[i], objects[j])
    kernel(name, arguments...; options...)

Makes a [`Kernel`](@ref). [`kernels`](@ref) lists the names, and [`describe`](@ref) the options of
each; `arguments` are the required ones, in order. A tree or graph may be given as a path, and a
graph as its adjacency matrix. `labels` names the items.

A table has one row an item. It is copied unless `borrow = true`, and then it must not change
while the kernel or its samplers are in use.

`f` must be symmetric and positive semidefinite (or say `symmetric = false`), and always give the
same value for a pair. What it throws comes out of the call that ran it. It runs on the calling task
alone, unless `thread_safe = true`.

```julia
kernel(:points, rand(1000, 3); bandwidth = 0.2)
kernel(:diffusion, graph, 0.5)
kernel((a, b) -> exp(-abs(a - b)), 0:0.1:10)
```
"""
function kernel(name::Label, arguments...; labels = nothing, keywords...)::Kernel
    text = String(name)
    text in TABLE_KERNELS && length(arguments) == 1 && return table_kernel(text, only(arguments); labels, keywords...)
    infos = last(registry_entry(text))
    given = append_keywords!(Pair{Symbol,Any}[], keywords)
    is_given(option::Symbol) = any(keyword -> first(keyword) == option, given)
    is_given(:layout) && refuse_layout()
    required = Symbol[name_of(info) for info in infos if info.default == C_NULL && !is_given(name_of(info))]
    length(arguments) <= length(required) ||
        refuse("too many arguments for the $text kernel, which needs ($(join(required, ", "))); the rest are keywords")
    for (option, argument) in zip(required, arguments)
        push!(given, Pair{Symbol,Any}(option, argument))
    end
    if text in TABLE_KERNELS && is_given(:matrix)
        matrix = last(popat!(given, findfirst(keyword -> first(keyword) == :matrix, given)))
        return table_kernel(text, matrix; labels, given...)
    end
    text == "lhs" && push!(given, :layout => "column")
    return new_kernel(text, Options(infos, given); labels) do options, out
        @checked kdpp_kernel_new(text::Cstring, options::Handle, out::Output)
    end
end

kernel(tree::Tree; keywords...)::Kernel = kernel(:intersection, tree; keywords...)
kernel(graph::Graph; keywords...)::Kernel = kernel(:laplacian_pinv, graph; keywords...)
kernel(matrix::AbstractMatrix; keywords...)::Kernel = kernel(:dense, matrix; keywords...)
