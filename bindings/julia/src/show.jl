counted(count::Integer, one::String, many::String = one * "s")::String = "$count $(count == 1 ? one : many)"

details(tree::Tree)::String = "$(counted(leaves(tree), "leaf", "leaves")), $(counted(nodes(tree), "node"))"

details(graph::Graph)::String =
    "$(counted(vertices(graph), "vertex", "vertices")), $(counted(edges(graph), "edge")), " *
    counted(components(graph), "component")

function details(kernel::Kernel)::String
    has_designs(kernel) && return "lhs, $(counted(dimensions_of(kernel), "dimension"))"
    return "$(kernel.name), $(counted(length(kernel), "item"))$(is_marginal(kernel) ? ", marginal" : "")"
end

function details(sampler::Sampler)::String
    bound = error_bound(sampler)
    size = sampler.k === nothing ? "any size" : "k = $(sampler.k)"
    error = bound == 0 ? "exact" : bound == 1 ? "no error bound" : "error ≤ $(round(bound, RoundUp; sigdigits = 2))"
    return "$(details(sampler.kernel)), $size, method $(method(sampler)), $error"
end

Base.show(io::IO, object::Union{Tree,Graph,Kernel,Sampler})::Nothing =
    print(io, "KDPP.", nameof(typeof(object)), "(", isopen(object) ? details(object) : "closed", ")")

Base.show(io::IO, description::Description)::Nothing = print(io, "KDPP.Description(", description.name, ")")

function Base.show(io::IO, ::MIME"text/plain", description::Description)::Nothing
    printstyled(io, description.name; bold = true)
    isempty(description.help) || print(io, ": ", description.help)
    width = maximum(option -> length(string(option.name)), description.options; init = 0)
    for option in description.options
        printstyled(io, "\n  ", rpad(option.name, width); color = :cyan)
        print(io, "  ", option.help, " (", option.default === nothing ? "required" : "default: $(option.default)", ")")
    end
    return nothing
end
