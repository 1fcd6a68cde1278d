@testset "K and L" begin
    made, K = kernel(L), L / (I + L)
    marginal = to_marginal(made)
    @test KDPP.is_marginal(marginal) && !KDPP.is_marginal(made)
    @test Matrix(marginal) ≈ K
    @test Matrix(to_likelihood(kernel(K; form = :marginal))) ≈ L
    @test log_inclusion(made, [2, 5]) ≈ logdet(K[[2, 5], [2, 5]])
    @test covariance(made) ≈ Diagonal(K) - K .^ 2
    sizes = [sum(chance for (set, chance) in law(L) if length(set) == size) for size in 0:6]
    @test size_distribution(made) ≈ sizes
    @test collect(size_moments(made)) ≈ [tr(K), tr(K - K^2)]
end

@testset "labels follow their items" begin
    made = kernel(L; labels = TIPS)
    seen = restrict(made, ["fox", "bee", "cod"])
    @test Matrix(seen) ≈ (L/(I+L))[[6, 2, 3], [6, 2, 3]]
    rest = condition(seen; include = "bee")
    @test labels(rest) == ["fox", "cod"] && sources(rest) == [6, 3] && find(rest, :cod) == 2
    weights = [item == 2 ? 0 : det(L[[2, item], [2, item]]) for item in 1:6]
    (; item, probabilities) = next_item(made, "bee")
    @test item == argmax(weights) && probabilities ≈ weights / sum(weights)
end

@testset "a derived kernel keeps its function" begin
    fails = Ref(false)
    rest = condition(kernel((i, j) -> fails[] ? error("late") : L[i, j], 6); exclude = 1)
    GC.gc(false)
    @test Matrix(rest) ≈ L[2:6, 2:6]
    fails[] = true
    @test_throws "late" Matrix(rest)
end

@testset "classical processes" begin
    @test size_moments(kernel(:ascents, 10)).mean ≈ 5
    @test length(sample(kernel(:orthogonal_polynomial, -1:0.1:1; rank = 4, weight = 1:21))) == 4
end

@testset "fitting" begin
    sets = rand(Xoshiro(1), sampler(kernel(L)), 5000)
    fitted = fit(sets; seed = 1)
    @test length(fitted) == 6 && info(fitted, :converged) === true
    truth = sum(set -> logdet(L[set, set]), sets) / length(sets) - logdet(I + L)
    @test truth - 0.02 < info(fitted, :log_likelihood) < truth + 0.02
    @test Matrix(fit([TIPS[set] for set in sets]; labels = TIPS, seed = 1)) == Matrix(fitted)
    @test length(fit(sets, 6; method = :moments)) == 6
    @test labels(fit([[:tea, :milk], [:coffee], Symbol[]])) == ["tea", "milk", "coffee"]
    signs = Diagonal([1, -1, 1, 1, -1, 1])
    @test KDPP.distance(kernel(L), kernel(signs * L * signs + 0.5I); norm = :max) ≈ 0.5
    @refused :invalid_argument "set 2" fit([[1], [2, 2]])
    @refused :invalid_argument "eachcol" fit([1 2; 3 4])
    @refused :invalid_argument "collection" fit(["tea", "milk"])
end
