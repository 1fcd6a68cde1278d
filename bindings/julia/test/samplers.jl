@testset "draws follow the law" begin
    fixed, any_size, rng = sampler(kernel(L), 3), sampler(kernel(L)), Xoshiro(1)
    draws = [rand(rng, fixed) for _ in 1:20_000]
    @test follows(draws, law(L, 3))
    @test !follows(draws, law(L + 0.1I, 3))
    @test follows(rand(rng, any_size, 20_000), law(L))
    @test log_probability(fixed, [1, 4, 6]) ≈ log(law(L, 3)[[1, 4, 6]])
    @test inclusion(any_size) ≈ diag(L / (I + L))
end

@testset "Julia's generator" begin
    made = kernel(:points, rand(Xoshiro(1), 200, 3))
    walk = sampler(made, 10)
    @test eltype(walk) == Vector{Int}
    @test rand(Xoshiro(1), walk) == rand(Xoshiro(1), sampler(made, 10)) != rand(Xoshiro(2), walk)
    @test rand(MersenneTwister(1), walk, 3) == eachcol(draw(MersenneTwister(1), walk, 3))
    @test size(rand(walk, 2, 3)) == size(rand(Xoshiro(1), walk, (2, 3))) == (2, 3)
    @test allunique(rand!(Vector{Vector{Int}}(undef, 3), walk))
    @test rand(walk, 0) == []
    for call in (() -> rand(walk), () -> draw(walk, 2), () -> sample(made, 10), () -> best_design(9, 3))
        first, second = (Random.seed!(7); (call(), call()))
        @test first != second
        @test (Random.seed!(7); call()) == first
    end
    @test sample(Xoshiro(1), made, 10) == sample(made, 10; rng = Xoshiro(1))
    @test sample(Xoshiro(1), L) == sample(Xoshiro(1), kernel(L))
    @test allunique(fetch.([Threads.@spawn rand(walk) for _ in 1:20]))
    @refused :invalid_argument "seed" seek(walk, 3)
end

@testset "seeds and positions" begin
    made = kernel(:points, rand(Xoshiro(1), 200, 3))
    walk = sampler(made, 10; seed = typemax(UInt64))
    draws = rand(walk, 5)
    @test position(walk) == 5
    rand(Xoshiro(1), walk)
    @test position(walk) == 5
    @test rand(seek(walk, 3)) == draws[4]
    @test draw(deepcopy(walk)) == draw(walk) == draws[5]
    @test eachcol(draw(seekstart(walk), 5)) == draws
    @test sample(made, 10; seed = typemax(UInt64)) == draws[1]
    @refused :invalid_argument "seed" sampler(made, 10; seed = -1)
    @refused :invalid_argument "position" seek(walk, -1)
    @refused :too_large "memory" draw(walk, 2^60)
end

@testset "labels and masks" begin
    for made in (kernel(parse(Tree, TREE)), kernel(L; labels = TIPS))
        chances(; keywords...) = inclusion(sampler(made, 3; keywords...))
        expected = chances(; include = [2], exclude = [5])
        @test expected[[2, 5]] ≈ [1, 0]
        @test chances(; include = "bee", exclude = Set([:eel])) == expected
        @test chances(; include = TIPS .== "bee", exclude = 5) == expected
        by_label = reverse(TIPS .=> 1:6)
        @test chances(; quality = Dict(by_label)) == chances(; quality = by_label) == chances(; quality = 1:6)
        @test chances(; quality = (fox = 6, eel = 5, doe = 4, cod = 3, bee = 2, ant = 1)) == chances(; quality = 1:6)
        @test chances(; quality = 1:6) != chances()
        @refused :invalid_argument "no value for item \"ant\"" chances(; quality = by_label[1:5])
        @refused :invalid_argument "twice" chances(; quality = [by_label; "ant" => 1])
        @refused :invalid_argument "yak" chances(; include = "yak")
        @refused :invalid_argument "mask" chances(; include = [true, false])
    end
    @test sample(L, 2; labels = TIPS, include = (:fox, :ant)) == ["ant", "fox"]
    @refused :invalid_argument "not unique" find(kernel(L; labels = fill("a", 6)), "a")
end

@testset "messages count from 1" begin
    made = kernel(L)
    @refused :invalid_argument r"\b7\b" sampler(made, 2; include = 7)
    @refused :invalid_argument r"\b3\b" sampler(made, 2; quality = [1, 1, -1, 1, 1, 1])
    @refused :invalid_argument "no item 0" sampler(made, 2; include = 0)
    @refused :invalid_argument "no item 1.5" log_det(made, [1.5])
    @refused :invalid_argument "k must" sampler(made, -1)
    @refused :infeasible "7" sampler(made, 7)
    @test sprint(showerror, KDPPError(:io, "gone")) == "KDPPError: gone"
end

@testset "show" begin
    tips = kernel(parse(Tree, TREE))
    @test repr(tips) == "KDPP.Kernel(intersection, 6 items)"
    @test repr(sampler(tips, 2)) == "KDPP.Sampler(intersection, 6 items, k = 2, method tree, exact)"
    @test 0 < error_bound(sampler(kernel(L), 2; method = "down-up")) <= 1e-6
    @test occursin("error ≤", repr(sampler(kernel(L), 2; method = "down-up")))
end
