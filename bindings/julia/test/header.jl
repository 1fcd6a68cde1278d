# Reached in another way: through the registry, or through a more general function.
const UNNEEDED = [
    "last_error" => "last_error_from_one",
    "graph_from_edges" => "graph_from_labelled_edges",
    "graph_from_ids" => "graph_from_labelled_edges",
    "kernel_submatrix" => "kernel_submatrix_by_columns",
    "kernel_callback" => "kernel_batch_callback",
    "registry_add" => "registry_load",
    ("kernel_$name" => "kernel_new" for name in kernels() if !(name in KDPP.TABLE_KERNELS))...,
]

@testset "every function of the header is wrapped" begin
    header = replace(read(joinpath(ROOT, "include", "kdpp.h"), String), r"/\*.*?\*/"s => "")
    declared = Dict(found[1] => found[2] for found in eachmatch(r"\bkdpp_(\w+)\(([^)]*)\);", header))
    code = join(read.(readdir(dirname(pathof(KDPP)); join = true), String))
    wrapped = Set(found[1] for found in eachmatch(r"(?:@quick |@checked |@address\()kdpp_(\w+)", code))
    @test setdiff(keys(declared), wrapped, first.(UNNEEDED)) == Set()
    @test issubset(last.(UNNEEDED), wrapped)

    @testset "with the header's types" begin
        scalars = Dict("size_t" => :Csize_t, "int64_t" => :Int64, "uint64_t" => :UInt64, "double" => :Float64)
        function suits(parameter, type)
            words = split(replace(parameter, r"const|struct|\*" => " "))
            stars = count('*', parameter)
            endswith(words[1], "_fn") && return type == :(Ptr{Cvoid})
            stars == 0 && return type == scalars[words[1]]
            words[1] == "kdpp_option_info" && return type == :(Ref{Ptr{OptionInfo}})
            startswith(words[1], "kdpp_") && return type == (stars == 1 ? :Handle : :Output)
            words[1] == "size_t" && return type == :Sizes
            words[1] == "void" && return type in (:(Ptr{Cvoid}), :(Ptr{UInt8}))
            words[1] == "char" && stars == 1 && return type in (:Cstring, :(Ptr{UInt8}))
            return type.args[2] == get(scalars, words[1], :Cstring)
        end
        calls(_) = []
        calls(code::Expr) =
            code.head == :call && startswith(string(code.args[1]), "kdpp_") ? [code] : vcat(map(calls, code.args)...)
        for call in calls(Meta.parseall(code))
            parameters = filter(!=("void"), split(declared[string(call.args[1])[6:end]], ','))
            types = [argument.args[2] for argument in call.args[2:end]]
            @test length(types) == length(parameters) && all(suits.(parameters, types))
        end
    end
end
