"""
    Graph(adjacency; labels, weight_is, repeats)
    Graph(edges; weights, vertices, labels, weight_is, repeats)
    parse(Graph, text; options...)

An undirected graph with positive weights, whose vertices count from 1. `adjacency` is a sparse or
dense matrix of weights, of which one triangle is enough. `edges` holds pairs or tuples, of vertex
numbers or of labels. Self-loops and edges of weight 0 are dropped. See also [`read_graph`](@ref).

```julia
KDPP.Graph([1 => 2, 2 => 3]; weights = [1, 0.5])
KDPP.Graph([("Oslo", "Bergen"), ("Oslo", "Bodø")])
```
"""
struct Graph <: Owner
    handle::Handle
end

"Makes a graph with `create(options, out)`."
function new_graph(create::F, options::Options)::Graph where {F}
    out = Ref(C_NULL)
    closing(options -> create(options, out), options)
    graph = Graph(Handle(:graph, out[], @address(kdpp_graph_free)))
    weigh!(graph.handle, 16vertices(graph) + 24edges(graph))
    return graph
end

function graph_of(
    count::Int, from::Vector{Int}, to::Vector{Int}, weights::Union{Vector{Float64},Nothing};
    labels = nothing, keywords...,
)::Graph
    one_each("weights", weights, length(from), "edges")
    texts = or_null(label_texts(labels, count, "vertices"))
    return new_graph(Options(:graph_from_labelled_edges, keywords)) do options, out
        @checked kdpp_graph_from_labelled_edges(
            count::Csize_t, length(from)::Csize_t, from::Sizes, to::Sizes,
            or_null(weights)::Ptr{Float64}, texts::Ptr{Cstring}, options::Handle, out::Output,
        )
    end
end

function Graph(list::AbstractVector; weights = nothing, vertices = nothing, labels = nothing, keywords...)
    all(edge -> length(edge) == 2, list) ||
        refuse("each edge must have two ends; give weights in the keyword `weights`")
    if any(edge -> first(edge) isa Label, list)
        labels = @something labels unique(String[string(vertex) for edge in list for vertex in edge])
        places = places_of(label_texts(labels, length(labels), "vertices"))
        from, to = ends(vertex -> place_of(places, vertex) - 1, list)
    else
        from, to = ends(vertex -> from_one("vertex", vertex), list)
    end
    count = @something vertices (labels === nothing ? nothing : length(labels)) begin
        1 + max(maximum(from; init = -1), maximum(to; init = -1))
    end
    strengths = weights === nothing ? nothing : reals(weights)
    return graph_of(count_of("vertices", count), from, to, strengths; labels, keywords...)
end

function ends(number::F, list::AbstractVector)::NTuple{2,Vector{Int}} where {F}
    from, to = buffer(Int, length(list)), buffer(Int, length(list))
    for (place, edge) in enumerate(list)
        from[place], to[place] = number(first(edge)), number(last(edge))
    end
    return from, to
end

Graph(adjacency::AbstractMatrix; keywords...) = Graph(sparse(adjacency)::SparseMatrixCSC; keywords...)

function Graph(adjacency::SparseMatrixCSC; keywords...)
    allequal(size(adjacency)) ||
        refuse("an adjacency matrix must be square, not $(join(size(adjacency), " × "))")
    # The two triangles of a symmetric matrix are one list of edges, not repeats of each other.
    mirrored = issymmetric(adjacency)
    room = mirrored ? nnz(adjacency) ÷ 2 : nnz(adjacency)
    from, to, weights = buffer(Int, room), buffer(Int, room), buffer(Float64, room)
    rows, values, count = rowvals(adjacency), nonzeros(adjacency), 0
    for column in axes(adjacency, 2), place in nzrange(adjacency, column)
        row = rows[place]
        (row == column || mirrored && row < column || iszero(values[place])) && continue
        count += 1
        from[count], to[count], weights[count] = column - 1, row - 1, real_of(values[place])
    end
    foreach(list -> resize!(list, count), (from, to, weights))
    return graph_of(size(adjacency, 1), from, to, weights; keywords...)
end

"""
    read_graph(path_or_io; format, header, weight_column, weight_is, repeats) -> Graph

Reads an edge list, Matrix Market or METIS file, plain or gzipped. The file's ids become the labels.
"""
function read_graph(path::Path; keywords...)::Graph
    return new_graph(Options(:graph_read, keywords)) do options, out
        @checked kdpp_graph_read(expanduser(path)::Cstring, options::Handle, out::Output)
    end
end

read_graph(io::IO; keywords...)::Graph = parse(Graph, read(io, String); keywords...)

function Base.parse(::Type{Graph}, text::AbstractString; keywords...)::Graph
    bytes = String(text)
    return new_graph(Options(:graph_parse, keywords)) do options, out
        @checked kdpp_graph_parse(bytes::Ptr{UInt8}, sizeof(bytes)::Csize_t, options::Handle, out::Output)
    end
end

set!(options::Options, name::Symbol, graph::Graph)::Nothing =
    check(@quick kdpp_options_set_graph(options::Handle, name::Cstring, graph::Handle)::Cint)

"""
    vertices(graph) -> Int

The number of vertices.
"""
vertices(graph::Graph)::Int = @quick kdpp_graph_vertices(graph::Handle)::Csize_t

"""
    edges(graph) -> Int

The number of distinct edges. They are numbered by first appearance.
"""
edges(graph::Graph)::Int = @quick kdpp_graph_edges(graph::Handle)::Csize_t

"""
    components(graph) -> Int

The number of connected components, isolated vertices among them.
"""
components(graph::Graph)::Int = @quick kdpp_graph_components(graph::Handle)::Csize_t

"""
    membership(graph, vertices = all)

The component of a vertex, or of each of several, numbered in order of their lowest vertices.
"""
membership(graph::Graph, which::Any = 1:vertices(graph)) = each_of("vertex", vertices(graph), which) do vertex
    1 + Int(@quick kdpp_graph_component(graph::Handle, vertex::Csize_t)::Csize_t)
end

"""
    edge_list(graph, edges = all)

The two ends of an edge, as a tuple, or those of each of several.
"""
edge_list(graph::Graph, which::Any = 1:edges(graph)) = each_of("edge", edges(graph), which) do edge
    from = @quick kdpp_graph_edge_from(graph::Handle, edge::Csize_t)::Csize_t
    to = @quick kdpp_graph_edge_to(graph::Handle, edge::Csize_t)::Csize_t
    (Int(from) + 1, Int(to) + 1)
end

"""
    weights(graph, edges = all)

The weight of an edge, or of each of several, as a strength and with its repeats merged.
"""
weights(graph::Graph, which::Any = 1:edges(graph)) = each_of("edge", edges(graph), which) do edge
    @quick kdpp_graph_edge_weight(graph::Handle, edge::Csize_t)::Float64
end

labels(graph::Graph, which::Any = 1:vertices(graph)) = each_of("vertex", vertices(graph), which) do vertex
    @quick kdpp_graph_label(graph::Handle, vertex::Csize_t)::Cstring
end

function find(graph::Graph, label::Label)::Int
    vertex = Ref(0)
    @checked kdpp_graph_find(graph::Handle, String(label)::Cstring, vertex::Sizes)
    return vertex[] + 1
end

"""
    sparse(graph)

The symmetric matrix of a graph's weights.
"""
function SparseArrays.sparse(graph::Graph)::SparseMatrixCSC{Float64,Int}
    list, count = edge_list(graph), vertices(graph)
    half = sparse(first.(list), last.(list), weights(graph), count, count)
    return half + transpose(half)
end
