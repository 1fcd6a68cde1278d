# Distances in a graph.

vertex_number(graph::Graph, label::Label)::Int = find(graph, label) - 1
vertex_number(::Graph, number::Any)::Int = from_one("vertex", number)

"""
    representatives(graph, chosen) -> (; nearest, distance)

For every vertex, the nearest of the chosen vertices and the sum of 1/weight on the way there; 0 and
`Inf` if it reaches none. `chosen` holds labels or vertices, as [`sample`](@ref) gives them.
"""
function representatives(graph::Graph, chosen::Any; keywords...)::Nearest
    numbers = Int[vertex_number(graph, vertex) for vertex in several(chosen)]
    nearest, distance = buffer(Int, vertices(graph)), buffer(Float64, vertices(graph))
    closing(Options(:graph_nearest, keywords)) do options
        @checked kdpp_graph_nearest(
            graph::Handle, numbers::Sizes, length(numbers)::Csize_t, options::Handle, nearest::Sizes,
            distance::Ptr{Float64}, length(nearest)::Csize_t,
        )
    end
    return (; nearest = to_one!(nearest), distance)
end

"""
    commute_time(graph, from, to) -> Float64

The mean number of steps that a random walk takes from one vertex to another and back; `Inf` if
they are in different components.
"""
function commute_time(graph::Graph, from::Any, to::Any; keywords...)::Float64
    out = Ref(0.0)
    closing(Options(:graph_commute_time, keywords)) do options
        @checked kdpp_graph_commute_time(
            graph::Handle, vertex_number(graph, from)::Csize_t, vertex_number(graph, to)::Csize_t,
            options::Handle, out::Ref{Float64},
        )
    end
    return out[]
end
