const CASES = joinpath(ROOT, "bindings", "cases")

numbers(type, text, separator) = parse.(type, split(text, separator))

function case_value(type, text)
    type == :int && return parse(Int, text)
    type == :real && return parse(Float64, text)
    type == :text && return text
    type == :reals && return numbers(Float64, text, ',')
    type == :items && return numbers(Int, text, ',') .+ 1
    path = joinpath(CASES, text)
    return type == :matrix ? stack(numbers.(Float64, readlines(path), '\t'); dims = 1) : path
end

function case_options(text, taker)
    text == "-" && return []
    types = Dict(option.name => option.type for option in KDPP.describe(taker).options)
    return [Symbol(name) => case_value(types[Symbol(name)], value) for (name, value) in split.(split(text, ';'), '=')]
end

function case_draws(name, kernel_options, call, k, seed, start, count, options)
    made = kernel(name; case_options(kernel_options, name)...)
    k, seed = tryparse(Int, k), parse(Int, seed)
    call == "best" && return [best(made, k; case_options(options, best)...)]
    call == "best_design" && return [best_design(made, k; seed, case_options(options, best_design)...)]
    return rand(seek(sampler(made, k; seed, case_options(options, sampler)...), parse(Int, start)), parse(Int, count))
end

from_zero(set) = join(set .- 1, ' ')
from_zero(design::Design) = from_zero(vec(design.levels'))

let expected = readlines(ENV["KDPP_CASES"])
    @testset "$name" for (name, fields...) in split.(readlines(joinpath(CASES, "cases.tsv"))[2:end], '\t')
        @test ["$name\t$(from_zero(set))" for set in case_draws(fields...)] == filter(startswith("$name\t"), expected)
    end
end
