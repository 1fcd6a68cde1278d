# What Julia's standard library can check of the package, and the layout of its files.

using KDPP
using Test

const PACKAGE = pkgdir(KDPP)
const LONGEST_LINE = 120

function source_files()::Vector{String}
    folders = joinpath.(PACKAGE, ("src", "test", "deps", "dev"))
    return [file for folder in folders for file in readdir(folder; join = true) if endswith(file, ".jl")]
end

"The names that lowered code reads from the package but that do not exist there."
function undefined_names(code::Any, found::Set{Symbol} = Set{Symbol}())::Set{Symbol}
    code isa GlobalRef && code.mod == KDPP && !isdefined(KDPP, code.name) && push!(found, code.name)
    parts = code isa Core.CodeInfo ? code.code : code isa Expr ? code.args : ()
    foreach(part -> undefined_names(part, found), parts)
    return found
end

@testset "lint" begin
    @test isempty(detect_ambiguities(KDPP))
    @test isempty(detect_unbound_args(KDPP))
    @test isempty(Docs.undocumented_names(KDPP))
    @test all(name -> isdefined(KDPP, name), names(KDPP))

    undefined = Set{Symbol}()
    Base.visit(Core.methodtable) do method
        method.module == KDPP && undefined_names(Base.uncompressed_ast(method), undefined)
    end
    @test undefined == Set{Symbol}()

    is_untidy(line::String) = length(line) > LONGEST_LINE || occursin(r"\t|\s$", line)
    untidy = [
        "$(relpath(file, PACKAGE)):$number"
        for file in source_files() for (number, line) in enumerate(eachline(file)) if is_untidy(line)
    ]
    @test untidy == String[]
end
