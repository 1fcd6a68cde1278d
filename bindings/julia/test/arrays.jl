@testset "every kind of table" begin
    expected = FEATURES * FEATURES'
    wide = hcat(FEATURES, FEATURES)
    tables = Any[
        FEATURES, permutedims(FEATURES)', view(wide, :, 9:16), view(vcat(wide, wide), 1:6, 1:8), sparse(FEATURES),
        collect(eachrow(FEATURES)), NamedTuple{Tuple(Symbol.(1:8))}(Tuple(collect.(eachcol(FEATURES)))),
    ]
    for table in tables
        @test Matrix(kernel(:features, table)) ≈ expected
    end
    @test Matrix(kernel(Symmetric(Float32[2 1; 0 2]))) == [2 1; 1 2]
    @test Matrix(kernel(:dense; matrix = [2 1; 1 2])) == [2 1; 1 2]
    points = kernel(:points, 0:2; shape = :gaussian, bandwidth = 2)
    @test points[1, 3] ≈ exp(-1 / 2)
    @test info(points, :bandwidth) == [2]
    @test info(kernel(:features, FEATURES), :features) == FEATURES
end

@testset "rows stay rows" begin
    upper = triu(randn(Xoshiro(2), 40, 40))
    skew = I + upper - upper'
    @test Matrix(kernel(skew; symmetric = false)) == info(kernel(skew; symmetric = false), :matrix) == skew
    @test Matrix(kernel(skew'; symmetric = false)) == skew'
    @test kernel(skew; symmetric = false)[1, end] == skew[1, end]
    @refused :invalid_argument "(2, 3)" kernel(:points, [1 1 1; 1 1 NaN])
    @refused :invalid_argument "(2, 3)" kernel(:points, [1 1 1; 1 1 missing])
end

@testset "copies" begin
    original = copy(L)
    own = kernel(original)
    fill!(original, 0)
    @test Matrix(own) == L

    large = rand(Xoshiro(3), 20_000, 20)
    for table in Any[large, large'], borrow in (false, true)
        close(kernel(:features, table; borrow))
        lent = kernel(:features, table; borrow)
        # Only the library's own copy counts, and there is none of a borrowed table.
        @test @allocated(kernel(:features, table; borrow)) < (borrow ? 0.2 : 1.2) * sizeof(large)
        before = sum(abs2, table[1, :])
        large[1, 1] += 1
        @test (lent[1, 1] ≉ before) == borrow
    end
end

@testset "large sparse matrices stay sparse" begin
    n = 100_000
    band = spdiagm(-1 => fill(0.4, n - 1), 0 => ones(n), 1 => fill(0.4, n - 1))
    banded = kernel(band)
    @test submatrix(banded, [n, 1, n - 1]) == band[[n, 1, n - 1], [n, 1, n - 1]]
    @test length(sample(banded, 10; threads = 2)) == 10
    @test kernel(:features, band)[2, 4] ≈ 0.16
    band[77_777, 5] = 0.3
    @test banded[77_777, 5] == 0
    @refused :invalid_kernel "(77777, 5)" kernel(band)
    band[77_777, 5] = NaN
    @refused :invalid_argument "finite" kernel(:features, band)
end

@testset "bad input" begin
    @refused :invalid_argument ":points" kernel(FEATURES)
    @refused :invalid_kernel "symmetric" kernel([1 0.5; 0 1])
    @refused :invalid_argument "same length" kernel(:points, [[1, 2], [3]])
    @refused :invalid_argument "bandwidth" kernel(:points, FEATURES; bandwith = 1)
    @refused :invalid_argument "bandwidth" kernel(:points, FEATURES; bandwidth = "wide")
    @refused :invalid_argument "transpose" kernel(:points, FEATURES; layout = :row)
    @refused :invalid_argument "points" kernel(:pionts, FEATURES)
    @refused :invalid_argument "too many" kernel(:points, FEATURES, 2)
    @refused :invalid_argument "matrix" kernel(:points)
    @refused :invalid_argument "6 items, but 2 labels" kernel(L; labels = ["a", "b"])
    @refused :too_large "memory" Matrix(kernel(:points, 1:2_000_000))
end

@testset "descriptions" begin
    @test issubset(["dense", "intersection", "lhs"], kernels())
    @test occursin(r"matrix .*\(required\)\n.*shape .*matern32", repr("text/plain", KDPP.describe(:points)))
    for call in (sampler, best, best_design, condition, fit, newick, read_graph)
        @test !isempty(KDPP.describe(call).options)
    end
end
