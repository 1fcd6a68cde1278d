const ROOT = normpath(@__DIR__, "..", "..", "..")

const TREE = "(((ant:1,bee:2):1,cod:3):0.5,(doe:1,(eel:2,fox:1):2):1);"
const TIPS = ["ant", "bee", "cod", "doe", "eel", "fox"]

const FEATURES = randn(Xoshiro(1), 6, 8)
const L = FEATURES * FEATURES' / 8

"Tests that a call is refused with this status, and with these words in its message."
macro refused(status, words, call)
    test = :(@test refusal(() -> $call, $words) == $status)
    test.args[2] = __source__
    return esc(test)
end

function refusal(@nospecialize(call), words)
    try
        call()
    catch error
        error isa KDPPError || rethrow()
        return occursin(words, error.message) ? error.status : error.message
    end
    return :accepted
end

subsets(n) = [findall(isodd, digits(bits; base = 2, pad = n)) for bits in 0:2^n-1]

"Each set's probability, by enumeration."
function law(matrix, k = nothing)
    sets = filter(set -> k === nothing || length(set) == k, subsets(size(matrix, 1)))
    weights = [det(matrix[set, set]) for set in sets]
    return Dict(zip(sets, weights / sum(weights)))
end

"Whether a chi-square test passes, at five standard deviations."
function follows(draws, probabilities)
    counts = Dict(set => 0 for set in keys(probabilities))
    foreach(set -> counts[set] += 1, draws)
    expected(set) = length(draws) * probabilities[set]
    statistic = sum((counts[set] - expected(set))^2 / expected(set) for set in keys(counts))
    freedom = length(counts) - 1
    return statistic < freedom + 5sqrt(2freedom)
end
