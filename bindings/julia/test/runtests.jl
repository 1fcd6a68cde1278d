using KDPP
using KDPP: Design, Graph, Tree, find, info, sources
using LinearAlgebra
using Random
using Serialization
using SparseArrays
using Test

include("common.jl")

const TOPICS = ["trees", "graphs", "arrays", "closures", "samplers", "designs", "model", "handles", "progress"]
# These read the repository, which an installed package does not have.
const REPOSITORY_TOPICS = ["cases", "header", "plugins", "manual"]

@testset "KDPP" begin
    topics = haskey(ENV, "KDPP_CASES") ? [TOPICS; REPOSITORY_TOPICS] : TOPICS
    @testset "$topic" for topic in (isempty(ARGS) ? topics : ARGS)
        include("$topic.jl")
    end
end
