# Installs the package as the manual says, outside the checkout, and samples a tree with it.

using Test

const ROOT = normpath(@__DIR__, "..", "..", "..")
const MANUAL = read(joinpath(ROOT, "docs", "julia.md"), String)

"The manual's one line of Julia that calls `Pkg.<verb>`."
documented(verb::String)::String = match(Regex("^using Pkg; Pkg\\.$verb\\(.*\$", "m"), MANUAL).match

"The real tree of birds if it is beside the checkout, and otherwise a generated one."
function tree_file(folder::String)::String
    birds = joinpath(ROOT, "..", "shared", "data", "trees", "birds.nwk.gz")
    isfile(birds) && return birds
    generated = joinpath(folder, "tree.nwk")
    write(generated, foldl((clade, tip) -> "($clade:1,tip$tip:$tip)", 1:999; init = "tip0"), ";")
    return generated
end

"Runs `install` in a depot of its own, and gives the tips that the package then samples."
function install_and_sample(install::String, folder::String)::Vector{String}
    depot = joinpath(folder, "depot")
    # With an empty registry, Pkg has no reason to go to the network.
    registry = mkpath(joinpath(depot, "registries", "Empty"))
    write(joinpath(registry, "Registry.toml"), "name = \"Empty\"\nuuid = \"$(Base.UUID(1))\"\n[packages]\n")
    settings = (
        "JULIA_DEPOT_PATH" => "$depot:", "JULIA_PKG_SERVER" => "", "JULIA_PKG_OFFLINE" => "true",
        "JULIA_PKG_PRECOMPILE_AUTO" => "0", "KDPP_LIBRARY" => nothing, "KDPP_SOURCE" => nothing,
    )
    julia = addenv(Cmd(`$(Base.julia_cmd()) --compiled-modules=existing`; dir = folder), settings...)
    use = "using KDPP; foreach(println, sample(read_tree(ARGS[1]), 200))"
    log = joinpath(folder, "log")
    success(pipeline(`$julia -e $install`; stdout = log, stderr = log)) || error(read(log, String))
    return readlines(`$julia -e $use $(tree_file(folder))`)
end

@testset "installation" begin
    @testset "from a git URL" begin
        mktempdir() do folder
            # A clone with a branch, since the checkout itself may have a detached head.
            repository = joinpath(folder, "kdpp")
            run(`git init --quiet --initial-branch=main $repository`)
            run(`git -C $repository pull --quiet --update-shallow $ROOT HEAD`)
            command = replace(documented("add"), "URL" => "file://$repository")
            @test length(unique(install_and_sample(command, folder))) == 200
        end
    end

    @testset "from the archive" begin
        mktempdir() do folder
            run(`tar -xzf $(only(ARGS)) -C $folder`)
            @test length(unique(install_and_sample(documented("develop"), folder))) == 200
        end
    end
end
