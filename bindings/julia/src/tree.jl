"""
    Tree(parents; lengths = nothing, labels = nothing)
    parse(Tree, text; options...)

A rooted tree, whose nodes count from 1. `parents[i]` is the parent of node `i`; the root's is 0 or
itself. A length or label may be `missing`. See also [`read_tree`](@ref).

```julia
KDPP.Tree([0, 1, 1]; lengths = [0, 0.5, 2], labels = ["root", "a", "b"])
parse(KDPP.Tree, "((a:1,b:1):2,c:3);")
```
"""
struct Tree <: Owner
    handle::Handle
end

"Makes a tree with `create(options, out)`."
function new_tree(create::F, options::Options)::Tree where {F}
    out = Ref(C_NULL)
    closing(options -> create(options, out), options)
    tree = Tree(Handle(:tree, out[], @address(kdpp_tree_free)))
    weigh!(tree.handle, 32nodes(tree))
    return tree
end

function Tree(parents::AbstractVector{<:Integer}; lengths = nothing, labels = nothing, progress = nothing)
    count = length(parents)
    one_each("lengths", lengths, count, "nodes")
    above = Int64[max(parent, 0) - 1 for parent in parents]
    branches = lengths === nothing ? C_NULL : reals(lengths)
    texts = or_null(label_texts(labels, count, "nodes"))
    return new_tree(Options(OptionInfo[], (; progress))) do options, out
        @checked kdpp_tree_from_parents(
            count::Csize_t, above::Ptr{Int64}, branches::Ptr{Float64}, texts::Ptr{Cstring},
            options::Handle, out::Output,
        )
    end
end

reader_options(; index::Integer = 1, keywords...)::Options =
    Options(:tree_read, (; index = index == 1 ? nothing : from_one("tree", index), keywords...))

"""
    read_tree(path_or_io; format, index = 1, names) -> Tree

Reads Newick, NEXUS, NCBI's `nodes.dmp` or a table of children and parents, plain or gzipped.
`index` picks one tree of several, and `names` is the path of `names.dmp`.
"""
function read_tree(path::Path; keywords...)::Tree
    return new_tree(reader_options(; keywords...)) do options, out
        @checked kdpp_tree_read(expanduser(path)::Cstring, options::Handle, out::Output)
    end
end

read_tree(io::IO; keywords...)::Tree = parse(Tree, read(io, String); keywords...)

function Base.parse(::Type{Tree}, text::AbstractString; keywords...)::Tree
    bytes = String(text)
    return new_tree(reader_options(; keywords...)) do options, out
        @checked kdpp_tree_parse(bytes::Ptr{UInt8}, sizeof(bytes)::Csize_t, options::Handle, out::Output)
    end
end

set!(options::Options, name::Symbol, tree::Tree)::Nothing =
    check(@quick kdpp_options_set_tree(options::Handle, name::Cstring, tree::Handle)::Cint)

"""
    nodes(tree) -> Int

The number of nodes.
"""
nodes(tree::Tree)::Int = @quick kdpp_tree_nodes(tree::Handle)::Csize_t

"""
    leaves(tree) -> Int

The number of nodes without children.
"""
leaves(tree::Tree)::Int = @quick kdpp_tree_leaves(tree::Handle)::Csize_t

"Calls `getter` with the place, from 0, of each of the numbers, which must be at most `count`."
function each_of(getter::F, what::String, count::Int, numbers::Any) where {F}
    return map(numbers) do number
        place = from_one(what, number)
        place < count || refuse("there is no $what $number: the last is $count")
        getter(place)
    end
end

"""
    parents(tree, nodes = all)

The parent of a node, or of each of several; 0 for the root.
"""
parents(tree::Tree, which::Any = 1:nodes(tree)) = each_of("node", nodes(tree), which) do node
    1 + @quick kdpp_tree_parent(tree::Handle, node::Csize_t)::Int64
end

"""
    lengths(tree, nodes = all)

The length of the branch above a node, or above each of several; NaN where there is none.
"""
lengths(tree::Tree, which::Any = 1:nodes(tree)) = each_of("node", nodes(tree), which) do node
    @quick kdpp_tree_length(tree::Handle, node::Csize_t)::Float64
end

"""
    labels(tree, nodes = all)
    labels(graph, vertices = all)
    labels(kernel, items = all)

The label of a node, vertex or item, or of each of several; `nothing` where there is none.
"""
labels(tree::Tree, which::Any = 1:nodes(tree)) = each_of("node", nodes(tree), which) do node
    @quick kdpp_tree_label(tree::Handle, node::Csize_t)::Cstring
end

"""
    taxon_names(tree, nodes = all)

The scientific name, from `names.dmp`, of a node or of each of several; or `nothing`.
"""
taxon_names(tree::Tree, which::Any = 1:nodes(tree)) = each_of("node", nodes(tree), which) do node
    @quick kdpp_tree_name(tree::Handle, node::Csize_t)::Cstring
end

"""
    taxon_ranks(tree, nodes = all)

The rank in `nodes.dmp`, such as `"species"`, of a node or of each of several; or `nothing`.
"""
taxon_ranks(tree::Tree, which::Any = 1:nodes(tree)) = each_of("node", nodes(tree), which) do node
    @quick kdpp_tree_rank(tree::Handle, node::Csize_t)::Cstring
end

"""
    find(tree_graph_or_kernel, label) -> Int

The node, vertex or item with a label, or in a taxonomy with that name. It is an error if none or
several have it.
"""
function find(tree::Tree, label::Label)::Int
    node = Ref(0)
    @checked kdpp_tree_find(tree::Handle, String(label)::Cstring, node::Sizes)
    return node[] + 1
end
